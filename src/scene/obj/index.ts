import {messageOf, quote} from '../errors.ts';
import {checkIsContent, headText} from '../formats.ts';
import type {Input} from '../input/byte-reader.ts';
import {MATERIAL_LIBRARY} from '../input/limits.ts';
import {type ModelFile, oncePerFile, readWhole} from '../input/model-file.ts';
import {namedImageReader, readNamedFile} from '../input/named-files.ts';
import {TextScanner} from '../input/text-scanner.ts';
import {memoize} from '../memoize.ts';
import {
  type Model,
  type ModelMaterial,
  type ModelSurface,
  modelOfSurfaces,
  plainMaterial,
  type Warn
} from '../model.ts';
import {ObjGeometry} from './geometry.ts';
import {convertMaterial, parseMaterialLibrary} from './materials.ts';

const SKIPPED_SHAPES = new Map([
  ['l', 'lines'],
  ['p', 'points'],
  ['curv', 'curves'],
  ['surf', 'free-form surfaces']
]);

/** Statements that change nothing in the picture, or that belong to a skipped shape. */
const IGNORED_STATEMENT =
  /^(g|o|s|vp|mg|cstype|deg|bmat|step|curv2|parm|trim|hole|scrv|sp|end|con|usemap|maplib|lod)$/;

/** A model and its library may spell one name's accents and spaces in different ways. */
const materialKey = (name: string) => name.normalize().replace(/\s/g, ' ');

async function readStatements({reader}: Input, warn: Warn) {
  const scanner = new TextScanner(reader);
  const geometry = new ObjGeometry(scanner);
  const libraries = new Set<string>();
  let firstUnknown: string | undefined;
  const readOther = () => {
    const line = scanner.readRestOfLine();
    const [keyword] = line.split(/\s/, 1);
    const rest = line.slice(keyword.length).trim();
    if (keyword === 'usemtl') geometry.useMaterial(materialKey(rest));
    else if (keyword === 'mtllib') libraries.add(rest);
    else if (SKIPPED_SHAPES.has(keyword)) warn(`its ${SKIPPED_SHAPES.get(keyword)} are skipped`);
    else if (!IGNORED_STATEMENT.test(keyword)) {
      firstUnknown ??= `${quote(keyword)} on line ${scanner.line}`;
    }
  };
  const readLines = () => {
    for (; scanner.hasLine; scanner.skipLine()) {
      if (!scanner.hasWord()) continue;
      if (scanner.acceptWord('v')) geometry.readPosition();
      else if (scanner.acceptWord('f')) geometry.readFace();
      else if (scanner.acceptWord('vt')) geometry.readCoordinates();
      else if (scanner.acceptWord('vn')) geometry.readNormal();
      else readOther();
    }
  };
  while (await scanner.load()) readLines();

  if (geometry.positionCount === 0) {
    throw new Error('it has no vertices; an OBJ file is ASCII or UTF-8 text with "v" lines');
  }
  if (firstUnknown) warn(`unknown statements are skipped, the first being ${firstUnknown}`);
  const {shortFaceCount} = geometry;
  if (shortFaceCount > 0) warn(`${shortFaceCount} faces with fewer than 3 corners are skipped`);
  const meshes = geometry.finish();
  if (meshes.length === 0) {
    warn(`it has no faces, so its ${geometry.positionCount} points are skipped`);
  }
  return {meshes, libraries};
}

/** Materials are converted when first used, so that unused textures are not read. */
async function readMaterials(model: ModelFile, statements: Set<string>, warn: Warn) {
  const converters = new Map<string, () => Promise<ModelMaterial>>();
  const readImage = namedImageReader(warn);
  const addLibrary = oncePerFile(async library => {
    const bytes = await readWhole(library, MATERIAL_LIBRARY);
    checkIsContent(headText(bytes));
    const imageAt = memoize((path: string) => readImage(library, path));
    for (const [name, found] of parseMaterialLibrary(new TextDecoder().decode(bytes))) {
      converters.set(materialKey(name), () => convertMaterial(name, found, imageAt, warn));
    }
  });
  // A statement gives one name, which may hold spaces, or several.
  for (const path of [...statements].flatMap(statement => statement.split(/(?<=\.mtl"?)\s+/i))) {
    await readNamedFile(model, path, addLibrary).catch(error =>
      warn(`the material library ${quote(path)} is left out: ${messageOf(error)}`)
    );
  }
  return memoize(async (name: string) => {
    if (!converters.has(name)) warn(`the material ${quote(name)} is not defined, so it is grey`);
    return converters.get(name)?.();
  });
}

/** Reads Wavefront's format as a stream, into one mesh a material. */
export async function readObj(input: Input, file: ModelFile, warn: Warn): Promise<Model> {
  const {meshes, libraries} = await readStatements(input, warn);
  const materialNamed = await readMaterials(file, libraries, warn);
  const surfaces: ModelSurface[] = [];
  for (const {mesh, material: name} of meshes) {
    const material = (name && (await materialNamed(name))) || plainMaterial(mesh);
    // A scan's vertex colours repeat its texture, and would darken it.
    if (material.samplers.baseColorTexture && mesh.uv0) delete mesh.colors;
    surfaces.push({mesh, material});
  }
  return modelOfSurfaces(file.name, surfaces);
}
