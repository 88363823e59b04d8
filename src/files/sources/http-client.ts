import PQueue from 'p-queue';
import pRetry from 'p-retry';
import {onAbort} from '../../building/signals.ts';
import {messageOf} from '../../common/messages.ts';
import {unpackingCheckOf} from '../../common/unpacking.ts';
import {ClusterFileError} from '../errors.ts';

export interface HttpOptions {
  /** Sent with each request. Across origins, most headers need the host to answer a preflight. */
  headers?: HeadersInit;
  /** As in `fetch`. */
  credentials?: RequestCredentials;
  /** Used in place of the global `fetch`, as to sign requests. */
  fetch?: (url: URL, init: RequestInit) => Promise<Response>;
  /** Requests in flight for one file, all parts together. Default 6. */
  maxRequests?: number;
  /** Further tries after a request fails in a way that may pass. Default 4. */
  retries?: number;
  /** Milliseconds before the first retry. Each later one waits twice as long. Default 250. */
  retryDelay?: number;
  /** Milliseconds without a byte after which a request has failed. Default 20,000. */
  stallTimeout?: number;
}

/** A reply with status 200, 206 or 416. */
export interface Reply {
  status: number;
  /** From `Content-Range`, which hosts on other origins hide unless told otherwise. Some know no total. */
  range: {start: number; total: number | undefined} | undefined;
  /** The next bytes of the body, or nothing at its end. Rejects if they stall. */
  next(): Promise<Uint8Array | undefined>;
  /** Lets go of the connection. */
  cancel(): void;
}

export const STATUS = {whole: 200, partial: 206, pastEnd: 416};

const MISSING_STATUSES = [404, 410];
const PASSING_STATUSES = [408, 425, 429];
const LONGEST_RETRY_AFTER = 30_000;
/** After this many requests in a row have used up their retries, the server is taken to be down. */
const FAILURES_WHEN_DOWN = 2;

class BusyError extends Error {
  /** Milliseconds that the server asked us to wait. */
  readonly wait: number;

  constructor({status, headers}: Response) {
    super(`the server answered ${status}`);
    const asked = headers.get('retry-after') ?? '0';
    const wait = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
    this.wait = Math.min(wait || 0, LONGEST_RETRY_AFTER);
  }
}

/** Queries and user names often hold secrets, which have no place in messages. */
export function displayUrl({protocol, host, pathname}: URL): string {
  return `${protocol}//${host}${pathname}`;
}

function refusal(url: URL, response: Response): Error {
  const {status} = response;
  if (status >= 500 || PASSING_STATUSES.includes(status)) return new BusyError(response);
  const code = MISSING_STATUSES.includes(status) ? 'missing' : 'unavailable';
  const message = `${displayUrl(url)} cannot be read: the server answered ${status}.`;
  return new ClusterFileError(code, message);
}

function parseRange(headers: Headers): Reply['range'] {
  const match = headers.get('content-range')?.match(/^bytes (\d+)-\d+\/(\d+|\*)/i);
  return match ? {start: Number(match[1]), total: Number(match[2]) || undefined} : undefined;
}

/** The function returned passes each chunk on, until the body has unpacked to too much. */
function bodyCounter(url: URL, response: Response) {
  const check = unpackingCheckOf(response);
  let bytes = 0;
  return (chunk: Uint8Array | undefined) => {
    bytes += chunk?.length ?? 0;
    try {
      check(bytes);
    } catch (cause) {
      throw new ClusterFileError('limit', `${displayUrl(url)} is refused: ${messageOf(cause)}.`);
    }
    return chunk;
  };
}

function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise(resolve => {
    const timer = setTimeout(resolve, milliseconds);
    onAbort(signal, () => {
      clearTimeout(timer);
      resolve();
    });
  });
}

/** What the parts of one file share: a limit on requests, and how those are made and retried. */
export class HttpClient {
  readonly queue: PQueue;
  readonly #options: HttpOptions;
  #failureStreak = 0;

  constructor(options: HttpOptions) {
    this.#options = options;
    this.queue = new PQueue({concurrency: options.maxRequests ?? 6});
  }

  /**
   * Tries again, later and later, after any error but a `ClusterFileError`. While the server is down
   * there is one try, or a view's reads would take minutes to fail, a few at a time.
   */
  async retry(url: URL, signal: AbortSignal, attempt: () => Promise<void>): Promise<void> {
    const {retryDelay = 250} = this.#options;
    const retries = this.#failureStreak < FAILURES_WHEN_DOWN ? (this.#options.retries ?? 4) : 0;
    const mayPass = (error: unknown) => !signal.aborted && !(error instanceof ClusterFileError);
    // p-retry gives up on a TypeError whose text it does not know, and browsers have many.
    const wrapped = () =>
      attempt().catch(error => {
        throw error instanceof TypeError
          ? new Error(describeFailure(error), {cause: error})
          : error;
      });
    try {
      await pRetry(wrapped, {
        retries,
        signal,
        minTimeout: retryDelay,
        randomize: true,
        async shouldRetry({error}) {
          if (error instanceof BusyError && error.wait > 0) await pause(error.wait, signal);
          return mayPass(error);
        }
      });
      this.#failureStreak = 0;
    } catch (cause) {
      if (!mayPass(cause)) throw cause;
      this.#failureStreak++;
      const tries = retries === 0 ? '' : ` in ${retries + 1} tries`;
      const message = `${displayUrl(url)} could not be read${tries}: ${messageOf(cause)}.`;
      throw new ClusterFileError('unavailable', message, {cause});
    }
  }

  /**
   * Asks for the bytes from `start` up to `end`, or for all.
   *
   * @param signal Holds until the reply begins. From then on, cancel the reply.
   */
  async request(url: URL, signal: AbortSignal, span?: {start: number; end: number}) {
    const {credentials, fetch: send = fetch, stallTimeout = 20_000} = this.#options;
    const connection = new AbortController();
    const unlessStalled = async <Result>(work: Promise<Result>) => {
      const stall = () => connection.abort(new Error(`nothing came for ${stallTimeout} ms`));
      const timer = Number.isFinite(stallTimeout) ? setTimeout(stall, stallTimeout) : undefined;
      return work.finally(() => clearTimeout(timer));
    };

    const headers = new Headers(this.#options.headers);
    if (span) headers.set('range', `bytes=${span.start}-${span.end - 1}`);
    // A browser's cache makes requests for one URL wait on each other, and can mix two versions.
    const init = {headers, credentials, cache: 'no-store', signal: connection.signal} as const;
    const stopWatching = onAbort(signal, () => connection.abort(signal.reason));
    const response = await unlessStalled(send(url, init)).finally(stopWatching);

    const reader = response.body?.getReader();
    const count = bodyCounter(url, response);
    const reply: Reply = {
      status: response.status,
      range: parseRange(response.headers),
      next: async () => reader && count((await unlessStalled(reader.read())).value),
      cancel: () => void reader?.cancel().catch(() => {})
    };
    if (Object.values(STATUS).includes(reply.status)) return reply;
    reply.cancel();
    throw refusal(url, response);
  }
}

/** Node keeps the reason for a failed fetch in `cause`. Browsers give none. */
function describeFailure({message, cause}: TypeError): string {
  return cause ? messageOf(cause) : `${message} (across origins, the host must allow CORS)`;
}
