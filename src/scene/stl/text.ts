import {quote} from '../errors.ts';
import type {Input} from '../input/byte-reader.ts';
import {TextScanner} from '../input/text-scanner.ts';
import {NumberList} from '../meshes/number-list.ts';
import {triangulate} from '../meshes/triangulate.ts';
import type {ModelMesh, Warn} from '../model.ts';

/** Three vertices a triangle, of all the file's solids. */
export async function readTextFacets(
  {reader}: Input,
  warn: Warn
): Promise<Omit<ModelMesh, 'indices'>> {
  const scanner = new TextScanner(reader);
  const positions = new NumberList(Float64Array);
  const loop = new NumberList(Float64Array);
  const corners: number[] = [];
  let hasEnded = false;
  let shortLoopCount = 0;

  const accept = (word: string) => scanner.acceptWordInAnyCase(word);
  const readVertex = () => {
    for (let axis = 0; axis < 3; axis++) {
      if (!scanner.hasWord()) throw scanner.error('3 numbers are needed');
      loop.push(scanner.readNumber());
    }
  };
  // A few programs write loops of more than three corners.
  const closeLoop = () => {
    const count = loop.length / 3;
    if (count < 3) shortLoopCount++;
    while (corners.length < count) corners.push(corners.length);
    const split = triangulate(loop.data, corners, count);
    const start = positions.extend(split.length * 3);
    const [from, to] = [loop.data, positions.data];
    for (let at = 0; at < split.length; at++) {
      for (let axis = 0; axis < 3; axis++) to[start + at * 3 + axis] = from[split[at] * 3 + axis];
    }
    loop.length = 0;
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

  if (loop.length > 0) throw new Error('the file is cut short, in a facet');
  if (!hasEnded) warn('it has no "endsolid" line, so it may be cut short');
  if (shortLoopCount > 0) warn(`${shortLoopCount} facets with fewer than 3 corners are skipped`);
  return {positions: positions.finish()};
}
