import {randomBytes} from 'node:crypto';
import {once} from 'node:events';
import {existsSync, statSync} from 'node:fs';
import {createServer, type IncomingMessage, type ServerResponse, STATUS_CODES} from 'node:http';
import type {AddressInfo} from 'node:net';
import {join} from 'node:path';
import {unescape as decodePath} from 'node:querystring';
import {fileURLToPath} from 'node:url';
import send from 'send';
import {locate} from '#platform/byte-files';
import {NeededFiles} from './needed-files.ts';

export interface ViewerOptions {
  renderer?: string;
  compare?: string;
  set?: Record<string, unknown>;
  environment?: string;
  runtime?: string;
  port?: number;
  smoothNormals?: boolean;
  allowOutsideFolder?: boolean;
  allowNetwork?: boolean;
  /** The folder of the built page. Unset, the package's own. */
  page?: string;
}

export interface ViewerServer {
  url: string;
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
/** Any other name that leads here is another site's, by DNS rebinding. Tunnels may change the port. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
const PACKAGE_PAGE = fileURLToPath(new URL('../../../../dist/viewer', import.meta.url));
/** Under this, a file has the path of its `file:` URL, so that relative references hold. */
const FILES = 'files';

function refuse(response: ServerResponse, status: number): void {
  response.writeHead(status, {'Content-Type': 'text/plain'}).end(STATUS_CODES[status]);
}

function sendFile(request: IncomingMessage, response: ServerResponse, path: string, type: string) {
  response.setHeader('Content-Type', type);
  send(request, encodeURIComponent(path), {dotfiles: 'allow', index: false}).pipe(response);
}

function locateGiven(address: string): URL {
  const url = locate(address);
  if (url.protocol !== 'file:') return url;
  const status = statSync(url, {throwIfNoEntry: false});
  if (status?.isFile()) return url;
  throw new Error(`Cannot read ${address}: ${status ? 'it is not a' : 'there is no such'} file.`);
}

/** What the server gives out: the page, the files that the user named, and those that they name. */
class Site {
  /** Other users of the machine can reach the port too, but cannot guess this. */
  readonly root = `/${randomBytes(12).toString('base64url')}/`;
  readonly #options: ViewerOptions;
  readonly #page: string;
  readonly #given: {model?: URL; environment?: URL};
  readonly #runtime: string | undefined;
  /** Found when the page first asks for a file that the user did not name. */
  #needed: NeededFiles | undefined;

  constructor(file: string | undefined, options: ViewerOptions) {
    const {environment, runtime, page = PACKAGE_PAGE} = options;
    this.#options = options;
    this.#page = page;
    this.#given = {
      ...(file && {model: locateGiven(file)}),
      ...(environment && {environment: locateGiven(environment)})
    };
    this.#runtime = runtime && fileURLToPath(locateGiven(runtime));
    if (!existsSync(join(page, 'index.html')))
      throw new Error('The viewer is not built; run "npm run build" in this checkout.');
  }

  /** The page's own options. */
  get query(): string {
    const {renderer, compare, set, smoothNormals, allowOutsideFolder, allowNetwork} = this.#options;
    const files = Object.entries(this.#given).map(([name, url]) => [
      name,
      url.protocol === 'file:' ? FILES + url.pathname : url.href
    ]);
    const settings = {...set, renderer, compare, smoothNormals, allowOutsideFolder, allowNetwork};
    const entries = [...Object.entries(settings), ...files].filter(
      ([, value]) => value !== undefined
    );
    return new URLSearchParams(entries.map(([name, value]) => [name, `${value}`])).toString();
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!OWN_HOST.test(request.headers.host ?? '')) return refuse(response, 403);
    response.setHeader('Allow', 'GET, HEAD');
    if (request.method !== 'GET' && request.method !== 'HEAD') return refuse(response, 405);
    response.setHeader('X-Content-Type-Options', 'nosniff');
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
    response.setHeader('Referrer-Policy', 'same-origin');

    const {pathname, search} = new URL(request.url ?? '', `http://${LOOPBACK}`);
    if (!pathname.startsWith(this.root)) {
      // A model that names a file by its absolute path makes the page ask for that very path.
      const isFromPage = request.headers.referer?.includes(this.root);
      return isFromPage ? this.#sendModelFile(request, response, pathname) : refuse(response, 404);
    }
    const path = pathname.slice(this.root.length);
    if (path.startsWith(`${FILES}/`))
      return this.#sendModelFile(request, response, path.slice(FILES.length));
    if (path === 'runtimes.js' && this.#runtime)
      return sendFile(request, response, this.#runtime, 'text/javascript');
    if (path === '' && !search && this.query)
      return void response.writeHead(302, {Location: `?${this.query}`}).end();
    // The model may have been edited before a reload.
    if (path === '') this.#needed = undefined;
    send(request, `/${path || 'index.html'}`, {root: this.#page, index: false}).pipe(response);
  }

  async #sendModelFile(request: IncomingMessage, response: ServerResponse, pathname: string) {
    const path = await this.#realPathOf(decodePath(pathname));
    if (path) sendFile(request, response, path, 'application/octet-stream');
    else refuse(response, 404);
  }

  async #realPathOf(path: string): Promise<string | undefined> {
    const {model} = this.#given;
    const isThis = (url: URL) => url.protocol === 'file:' && decodePath(url.pathname) === path;
    const given = Object.values(this.#given).find(isThis);
    if (given) return fileURLToPath(given);
    if (model?.protocol !== 'file:') return undefined;
    this.#needed ??= new NeededFiles(model, this.#options);
    return this.#needed.realPathOf(path);
  }
}

/** Serves the viewer on loopback, with `file` in it. */
export async function serveViewer(
  file: string | undefined,
  options: ViewerOptions = {}
): Promise<ViewerServer> {
  const site = new Site(file, options);
  const server = createServer((request, response) =>
    site.answer(request, response).catch(() => refuse(response, 400))
  );
  await once(server.listen(options.port ?? 0, LOOPBACK), 'listening').catch(cause => {
    const message = `Cannot listen on port ${options.port} (${cause.code}); choose another with --port.`;
    throw new Error(message, {cause});
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${site.root}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    }
  };
}
