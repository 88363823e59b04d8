// A static host on the loopback interface that can be told to misbehave.

import {once} from 'node:events';
import {createServer, type IncomingHttpHeaders, type ServerResponse} from 'node:http';
import type {AddressInfo} from 'node:net';
import {setTimeout as sleep} from 'node:timers/promises';

export interface ServedRequest {
  /** Counted from 0 over the server's life. */
  index: number;
  method: string;
  path: string;
  query: string;
  headers: IncomingHttpHeaders;
  /** What `Range` asked for, `end` not included. */
  range?: {start: number; end: number};
  status?: number;
  /** Of the body, so far. */
  bytes: number;
  /** Whether the reply has ended, or the client has hung up. */
  closed: boolean;
}

/** How to answer one request. Unset, as a good server would. */
export interface Misbehaviour {
  /** Milliseconds before the reply, or a promise to wait for. Vary it to reorder replies. */
  delay?: number | Promise<unknown>;
  /** Answers with this status and no body. */
  status?: number;
  headers?: Record<string, string>;
  /** Hangs up without a reply. */
  drop?: boolean;
  /** Hangs up after this many bytes of the body. */
  cutAfter?: number;
  /** Goes silent after this many bytes of the body, until `resume` resolves or for ever. */
  stallAfter?: number;
  resume?: Promise<unknown>;
  /** Answers properly, but with at most this many of the bytes asked for. */
  rangeLimit?: number;
  ignoreRange?: boolean;
  /** Leaves out `Content-Range`, which is how a page on another origin sees most hosts. */
  hideRange?: boolean;
  /** Leaves out `Content-Length`, as a server that compresses on the fly does. */
  hideLength?: boolean;
}

export interface FileServer {
  /** By path, with no leading slash. Change them at any time. */
  files: Map<string, Uint8Array>;
  /** Replace it at any time. */
  behave: (request: ServedRequest) => Misbehaviour | undefined;
  requests: ServedRequest[];
  readonly bytesServed: number;
  /** The most requests that were open at once. */
  mostAtOnce: number;
  url(path: string): string;
  close(): Promise<void>;
}

async function answer(
  request: ServedRequest,
  response: ServerResponse,
  file: Uint8Array | undefined,
  how: Misbehaviour
) {
  if (how.delay) await (typeof how.delay === 'number' ? sleep(how.delay) : how.delay);
  if (how.drop || request.closed) return void response.destroy();
  const begin = (status: number, headers = {}) => {
    request.status = status;
    const cors = {'access-control-allow-origin': '*'};
    return response.writeHead(status, {...cors, ...headers, ...how.headers});
  };
  if (how.status || !file) return void begin(how.status ?? 404).end();

  const range = how.ignoreRange ? undefined : request.range;
  if (range && range.start >= file.length) return void begin(416).end();
  const body = range ? file.subarray(range.start, range.end).subarray(0, how.rangeLimit) : file;
  const span = range && `${range.start}-${range.start + body.length - 1}`;
  begin(range ? 206 : 200, {
    ...(!how.hideLength && {'content-length': body.length}),
    ...(span && !how.hideRange && {'content-range': `bytes ${span}/${file.length}`})
  }).flushHeaders();

  const send = async (end: number) => {
    while (request.bytes < end && !request.closed) {
      const chunk = body.subarray(request.bytes, Math.min(request.bytes + 65_536, end));
      request.bytes += chunk.length;
      await new Promise(resolve => response.write(chunk, resolve));
    }
  };
  await send(Math.min(how.cutAfter ?? how.stallAfter ?? Infinity, body.length));
  if (request.bytes < body.length) {
    if (how.stallAfter === undefined) return void response.destroy();
    await (how.resume ?? once(response, 'close'));
    await send(body.length);
  }
  response.end();
}

export async function serveFiles(
  files: Record<string, Uint8Array>,
  behave: FileServer['behave'] = () => undefined
): Promise<FileServer> {
  let openCount = 0;
  const http = createServer(({url = '/', method = 'GET', headers}, response) => {
    const {pathname, search} = new URL(url, 'http://127.0.0.1');
    const match = headers.range?.match(/^bytes=(\d+)-(\d+)$/);
    const request: ServedRequest = {
      index: server.requests.length,
      method,
      path: decodeURIComponent(pathname.slice(1)),
      query: search,
      headers,
      range: match ? {start: Number(match[1]), end: Number(match[2]) + 1} : undefined,
      bytes: 0,
      closed: false
    };
    server.requests.push(request);
    server.mostAtOnce = Math.max(server.mostAtOnce, ++openCount);
    response.on('close', () => {
      request.closed = true;
      openCount--;
    });
    const how = server.behave(request) ?? {};
    answer(request, response, server.files.get(request.path), how);
  });
  const server: FileServer = {
    files: new Map(Object.entries(files)),
    behave,
    requests: [],
    get bytesServed() {
      return server.requests.reduce((sum, {bytes}) => sum + bytes, 0);
    },
    mostAtOnce: 0,
    url: path => `http://127.0.0.1:${(http.address() as AddressInfo).port}/${path}`,
    async close() {
      http.close().closeAllConnections();
      await once(http, 'close');
    }
  };
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return server;
}
