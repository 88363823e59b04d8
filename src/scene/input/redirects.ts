// A file that may not name another host may not be sent to one by a redirect either.

/** As in `fetch`. */
const MOST_REDIRECTS = 20;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

export class RedirectError extends Error {
  constructor() {
    super('it is redirected to another host; allow that with allowNetwork or --allow-network');
  }
}

/** A page is not told where a redirect leads. It can only keep to its own origin, or look after. */
async function followUnseen(url: URL, init: RequestInit, origins: ReadonlySet<string>) {
  const isOwnOrigin = origins.size === 1 && origins.has(globalThis.location?.origin);
  const response = await fetch(url, {...init, ...(isOwnOrigin && {mode: 'same-origin'})}).catch(
    error => {
      throw isOwnOrigin && error instanceof TypeError ? new RedirectError() : error;
    }
  );
  if (origins.has(new URL(response.url).origin)) return response;
  await response.body?.cancel();
  throw new RedirectError();
}

/** `fetch`, but redirects may lead only to `origins`. */
export async function fetchWithin(
  origins: ReadonlySet<string>,
  first: URL,
  init: RequestInit
): Promise<Response> {
  // Of the headers, only this one is no secret of the first origin.
  const range = new Headers(init.headers).get('range');
  const elsewhere = {...init, headers: range ? {range} : undefined};
  for (let url = first, count = 0; count <= MOST_REDIRECTS; count++) {
    const request = url.origin === first.origin ? init : elsewhere;
    const response = await fetch(url, {...request, redirect: 'manual'});
    if (response.type === 'opaqueredirect') return followUnseen(url, request, origins);
    const target = response.headers.get('location');
    if (target === null || !REDIRECT_STATUSES.includes(response.status)) return response;
    await response.body?.cancel();
    url = new URL(target, url);
    if (!origins.has(url.origin)) throw new RedirectError();
  }
  throw new Error(`it is redirected over ${MOST_REDIRECTS} times`);
}
