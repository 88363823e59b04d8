// Later parts carry the file's id in their names, so writing a new file never touches the parts
// that a reader of the old one needs, and no cache can mix the two.

const PART_SUFFIX = /^\.[0-9a-f]{8}\.\d+$/;

/** `city.clusters` is followed by `city.clusters.1f0c9a2e.1`, `city.clusters.1f0c9a2e.2`... */
export function partName(firstName: string, {fileId, part}: {fileId: number; part: number}) {
  return part === 0 ? firstName : `${firstName}.${fileId.toString(16).padStart(8, '0')}.${part}`;
}

/** Whether `name` is that of a later part of any file that begins with `firstName`. */
export function isPartName(name: string, firstName: string): boolean {
  return name.startsWith(firstName) && PART_SUFFIX.test(name.slice(firstName.length));
}
