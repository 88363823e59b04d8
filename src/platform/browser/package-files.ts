/**
 * Bundlers see `new URL('package/file', import.meta.url)`, and ship the file with the application.
 * Vite's development server takes it for a relative path instead. The package is beside this one.
 */
export function packageFileUrl({href}: URL): URL {
  return new URL(href.replace(/\/lumanari\/dist\/platform\/browser\/(?=[^/]+\/)/, '/'));
}
