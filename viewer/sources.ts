// The addresses and files that a user gives: their names, and which of several to open.

const SCENE_NAME = /\.json$/i;
const MODEL_NAME = /\.(ply|obj|stl|gltf|glb|clusters)(\.gz)?$/i;
const PANORAMA_NAME = /\.(hdr|exr|png|jpe?g|webp|avif)$/i;

/** An address, or a file. */
export type Source = string | File;

export function titleOf(source: Source): string {
  if (typeof source !== 'string') return source.name.replace(/.*\//, '');
  const {pathname} = new URL(source, location.href);
  if (!pathname.startsWith('/')) return 'model';
  const name = pathname.replace(/.*\//, '').replace(/[+&]/g, encodeURIComponent);
  return new URLSearchParams(`name=${name}`).get('name') as string;
}

export function stemOf(source: Source): string {
  return titleOf(source).replace(/\.\w+(\.gz)?$/i, '');
}

/** Other tools leave JSON of their own beside their models. */
async function isScene(file: File): Promise<boolean> {
  return SCENE_NAME.test(file.name) && /"version"\s*:\s*\d+\s*[,}]/.test(await file.text());
}

/** Of files that came together, the one that names the others, or else a panorama. */
export async function mainFileOf(files: File[]): Promise<{file: File; isPanorama: boolean}> {
  const areScenes = await Promise.all(files.map(isScene));
  const model = files[areScenes.indexOf(true)] ?? files.find(({name}) => MODEL_NAME.test(name));
  const panorama = files.find(({name}) => PANORAMA_NAME.test(name));
  return {file: model ?? panorama ?? files[0], isPanorama: !model && panorama !== undefined};
}
