/** Undefined for any other URL. `fetch` would take many times as long over it. */
export function bytesOfBase64Url(url: string): Uint8Array<ArrayBuffer> | undefined {
  const head = /^data:[^,]*;base64,/i.exec(url);
  if (!head || url.includes('%')) return undefined;
  const text = atob(url.slice(head[0].length));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
