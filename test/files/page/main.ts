import {encodeClusters, openClusters, tileImage} from 'lumanari/clusters';
import {texturedTorus} from '../../clusters/meshes.ts';
import {build, photograph, readEverything} from '../models.ts';

function toText(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));
}

/** The bytes of each page and tile, as base64. */
window.readFile = async url => {
  const items = await Promise.all(readEverything(await openClusters(url)));
  return items.map(item => toText(new Uint8Array((item.words ?? item).buffer)));
};

window.writeFile = async (width, height) => {
  const image = tileImage({...photograph(width, height, x => x % 256), srgb: true});
  return toText(
    await encodeClusters({meshes: [await build(texturedTorus(40, 30))], images: [image]})
  );
};
