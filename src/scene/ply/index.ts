import {quote} from '../errors.ts';
import type {Input} from '../input/byte-reader.ts';
import type {ModelFile} from '../input/model-file.ts';
import {namedImageReader} from '../input/named-files.ts';
import {
  type Model,
  type ModelImage,
  type ModelMesh,
  type ModelSurface,
  modelOfSurfaces,
  plainMaterial,
  repeatingSampler,
  type Warn
} from '../model.ts';
import {FaceReader} from './faces.ts';
import {type PlyElement, type PlyHeader, readHeader, TYPE_BYTES} from './header.ts';
import {readRecords, textAsDoubles} from './records.ts';
import {VertexReader} from './vertices.ts';

const UNDRAWN_SHAPES = ['edge', 'tristrips', 'range_grid'];

/** Refuses a header that the file is too small for, before any memory is set aside on its word. */
function checkClaims({format, elements}: PlyHeader, size: number): void {
  let least = 0;
  for (const {name, count, properties} of elements) {
    for (const {type, lengthType} of properties) {
      least += count * (format === 'ascii' ? 2 : TYPE_BYTES[lengthType ?? type]);
    }
    if (least <= size) continue;
    throw new Error(
      `the file is cut short: its header claims ${count} of ${quote(name)}, ` +
        `which ${size} bytes cannot hold`
    );
  }
}

function surfaceOf(mesh: ModelMesh, image: ModelImage | undefined): ModelSurface {
  if (!image) return {mesh, material: plainMaterial(mesh)};
  // A scan's vertex colours repeat its texture, and would darken it.
  const {colors: _, ...uncolored} = mesh;
  const parameters = {...plainMaterial({}).parameters, baseColor: [1, 1, 1]};
  const samplers = {baseColorTexture: repeatingSampler(image)};
  return {mesh: uncolored, material: {parameters, samplers}};
}

async function readMeshes(
  {reader, size}: Input,
  header: PlyHeader,
  warn: Warn
): Promise<Map<number, ModelMesh>> {
  const {format, elements, textureFiles, lineCount} = header;
  const vertexElement = elements.find(({name}) => name === 'vertex');
  const faceElement = elements.find(({name, count}) => name === 'face' && count > 0);
  if (!vertexElement) throw new Error('the PLY header has no "vertex" element');
  if (size !== undefined) checkClaims(header, size);
  for (const {name, count} of elements) {
    if (UNDRAWN_SHAPES.includes(name) && count > 0) warn(`the ${quote(name)} element is skipped`);
  }
  if (!faceElement) {
    warn(`it has no faces, so its ${vertexElement.count} points are skipped`);
    return new Map();
  }

  const vertices = new VertexReader(vertexElement, format === 'ascii');
  const counts = {vertices: vertexElement.count, textures: textureFiles.length};
  const faces = new FaceReader(faceElement, vertices, counts);
  const body = format === 'ascii' ? textAsDoubles(reader, lineCount + 1) : reader;
  const consumers = new Map<PlyElement, VertexReader | FaceReader>([
    [vertexElement, vertices],
    [faceElement, faces]
  ]);
  for (const element of elements) {
    const consumer = consumers.get(element);
    if (size !== undefined) consumer?.reserve();
    await readRecords(body, element, format, run => consumer?.consume(run));
  }
  if (format === 'ascii' && (await body.peek(1)).length > 0) {
    throw new Error('the file holds more numbers than its header describes; correct the header');
  }
  return faces.finish(vertices.finish());
}

/** Reads Stanford's polygon format as a stream, in text or either byte order. */
export async function readPly(input: Input, file: ModelFile, warn: Warn): Promise<Model> {
  const header = await readHeader(input.reader);
  const readImage = namedImageReader(warn);
  const surfaces: ModelSurface[] = [];
  for (const [texture, mesh] of await readMeshes(input, header, warn)) {
    const path = mesh.uv0 && header.textureFiles[texture];
    surfaces.push(surfaceOf(mesh, path ? await readImage(file, path) : undefined));
  }
  return modelOfSurfaces(file.name, surfaces);
}
