import {quote} from '../errors.ts';
import type {Input} from '../input/byte-reader.ts';
import {TextScanner} from '../input/text-scanner.ts';
import {triangulate} from '../meshes/triangulate.ts';
import {Welder} from '../meshes/weld.ts';
import type {ModelMesh, Warn} from '../model.ts';

/** One mesh of all the file's solids. */
export async function readTextFacets({reader}: Input, warn: Warn): Promise<ModelMesh> {
  const scanner = new TextScanner(reader);
  const welder = new Welder(Float64Array);
  /** The open loop's coordinates, and its corners in order. */
  const loop: number[] = [];
  const corners: number[] = [];
  let cornerCount = 0;
  let hasEnded = false;
  let shortLoopCount = 0;

  const accept = (word: string) => scanner.acceptWordInAnyCase(word);
  const readVertex = () => {
    for (let axis = 0; axis < 3; axis++) {
      if (!scanner.hasWord()) throw scanner.error('3 numbers are needed');
      loop[cornerCount * 3 + axis] = scanner.readNumber();
    }
    corners[cornerCount] = cornerCount++;
  };
  // A few programs write loops of more than three corners.
  const closeLoop = () => {
    if (cornerCount < 3) shortLoopCount++;
    const split = triangulate(loop, corners, cornerCount);
    for (let at = 0; at < split.length; at++) {
      welder.add(loop[split[at] * 3], loop[split[at] * 3 + 1], loop[split[at] * 3 + 2]);
    }
    cornerCount = 0;
  };
  const readWord = () => {
    hasEnded = false;
    if (accept('vertex')) readVertex();
    else if (accept('endloop')) closeLoop();
    else if (accept('normal')) for (let axis = 0; axis < 3; axis++) scanner.skipWord();
    else if (!(accept('facet') || accept('outer') || accept('loop') || accept('endfacet'))) {
      const text = scanner.readRestOfLine();
      hasEnded = /^end\s*solid/i.test(text);
      if (!hasEnded && !/^(solid|color)/i.test(text)) {
        throw scanner.error(`${quote(text)} is not a statement of STL`);
      }
    }
  };
  while (await scanner.load()) {
    for (; scanner.hasLine; scanner.skipLine()) while (scanner.hasWord()) readWord();
  }

  if (cornerCount > 0) throw new Error('the file is cut short, in a facet');
  if (!hasEnded) warn('it has no "endsolid" line, so it may be cut short');
  if (shortLoopCount > 0) warn(`${shortLoopCount} facets with fewer than 3 corners are skipped`);
  return welder.finish();
}
