export async function realFileUrl(url: URL): Promise<URL> {
  return url;
}

export async function partsBeside(_url: URL): Promise<URL[]> {
  return [];
}

export async function openFileUrl(): Promise<never> {
  throw new Error('a page cannot read "file:" URLs; serve the file, or pass it as a Blob');
}
