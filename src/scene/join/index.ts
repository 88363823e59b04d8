// Each mesh is simplified and streamed alone, so a border between two of them opens while either is
// coarse. Meshes that are pieces of one skin are therefore joined, and get one DAG.

import type {StreamedMesh, TiledImage} from 'lumanari/clusters';
import {groupBy} from '../group-by.ts';
import {measureImage} from '../images.ts';
import {memoize} from '../memoize.ts';
import type {Model, ModelImage, ModelMesh, ModelPart, ModelSurface} from '../model.ts';
import {layOutAtlas, type ModelAtlas, type SizeOf} from './atlas-layout.ts';
import {setsThatMeet} from './borders.ts';
import {concatenate} from './concatenate.ts';
import {JOINS, type Join} from './kinds.ts';
import {atlasSamplersOf, findLooks, type Look, textOf} from './looks.ts';

type AnyPart = ModelPart<ModelMesh | StreamedMesh, ModelImage | TiledImage>;
type JoinedSurface = ModelSurface<ModelMesh, ModelImage | ModelAtlas>;

interface Piece extends ModelSurface {
  part: number;
  /** In its part's list. */
  slot: number;
  look: Look;
}

/** A mesh of no more is never simplified. */
const ROOT_TRIANGLES = 12;
/** Exporters cut large meshes into parts. Where both are smaller, they are objects that touch. */
const CUT_TRIANGLES = 10_000;
/** Each atlas holds a copy of its images, which many objects may share. */
const MOST_ATLASES_AN_IMAGE = 2;

const triangleCountOf = ({mesh}: Piece) => mesh.indices.length / 3;

function baseColorOf({material}: Piece): number[] {
  const color = (material.parameters.baseColor ?? [1, 1, 1]) as ArrayLike<number>;
  return [color[0], color[1], color[2], color[3] ?? 1];
}

/**
 * One that is streamed is built already, one with parameters has an identity to keep, and a
 * device's objects cannot be compared.
 */
function isPlain(surface: AnyPart['surfaces'][number]): surface is ModelSurface {
  const {mesh, material, parameters} = surface;
  const isInMemory = Object.values(material.samplers).every(({image}) => 'bytes' in image);
  const isData = Object.values(material.parameters).every(value => !Object(value).device);
  return 'indices' in mesh && isInMemory && isData && !parameters;
}

/** Equal for the pieces that can be one surface. */
function kindOf({mesh, material, look}: Piece): string {
  const {name: _, baseColor, ...shared} = material.parameters;
  const streams = [mesh.normals, mesh.tangents, mesh.uv1].map(Boolean);
  return [material.subtype, !baseColor, textOf(shared), look.kind, streams].join();
}

function mayLink(a: Piece, b: Piece, join: Join): boolean {
  const most = Math.max(triangleCountOf(a), triangleCountOf(b));
  if (a.part === b.part ? most <= ROOT_TRIANGLES : most < CUT_TRIANGLES) return false;
  const isMapped = [a, b].some(({material}) => material.samplers.baseColorTexture);
  return join === 'colors' || isMapped || String(baseColorOf(a)) === String(baseColorOf(b));
}

/** The sets of pieces to join, each in the model's order. */
function findSets(parts: readonly AnyPart[], join: Join): Piece[][] {
  const placeOf = (part: number) => {
    const {transforms, parameters} = parts[part];
    return transforms.length === 16 && !parameters ? transforms.join() : part;
  };
  return groupBy([...parts.keys()], placeOf).flatMap(together => {
    const found = together.flatMap(part =>
      parts[part].surfaces.flatMap((each, slot) => (isPlain(each) ? [{...each, part, slot}] : []))
    );
    if (found.length < 2) return [];
    const looks = findLooks(found);
    const pieces = found.map(piece => ({...piece, look: looks.get(piece) as Look}));
    const hasCuts = (kin: Piece[]) => kin.some(piece => triangleCountOf(piece) >= CUT_TRIANGLES);
    return groupBy(pieces, kindOf)
      .flatMap(kin => (hasCuts(kin) ? [kin] : groupBy(kin, ({part}) => part)))
      .filter(({length}) => length > 1)
      .flatMap(kin => setsThatMeet(kin, (a, b) => mayLink(a, b, join)));
  });
}

/** Where too many sets would copy one image, the largest go first and the rest are left out. */
function affordable(sets: Piece[][]): Piece[][] {
  const copies = new Map<ModelImage, number>();
  const copiesOf = (image: ModelImage) => copies.get(image) ?? 0;
  const weightOf = (set: Piece[]) => set.reduce((sum, piece) => sum + triangleCountOf(piece), 0);
  return sets
    .toSorted((a, b) => weightOf(b) - weightOf(a))
    .filter(set => {
      if (set.every(({look}) => look === set[0].look)) return true;
      const samplers = set.flatMap(({look}) => atlasSamplersOf(look.samplers));
      const images = [...new Set(samplers.map(([, {image}]) => image))];
      if (images.some(image => copiesOf(image) >= MOST_ATLASES_AN_IMAGE)) return false;
      for (const image of images) copies.set(image, copiesOf(image) + 1);
      return true;
    });
}

async function joinSet(pieces: Piece[], sizeOf: SizeOf): Promise<JoinedSurface | undefined> {
  let material: JoinedSurface['material'] = pieces[0].material;
  const looks = [...new Set(pieces.map(({look}) => look))];
  const atlas = looks.length > 1 ? await layOutAtlas(looks, pieces[0].material, sizeOf) : undefined;
  if (looks.length > 1 && !atlas) return undefined;
  if (atlas) material = {...material, samplers: atlas.samplers};
  const isTinted = new Set(pieces.map(piece => String(baseColorOf(piece)))).size > 1;
  if (isTinted)
    material = {...material, parameters: {...material.parameters, baseColor: [1, 1, 1]}};
  const mesh = concatenate(
    pieces.map(piece => ({
      mesh: piece.mesh,
      move: atlas?.moves.get(piece.look),
      tint: isTinted ? baseColorOf(piece) : undefined
    }))
  );
  return {mesh, material};
}

/**
 * The model with each set of meshes that meet as one surface, in the place of its first. All parts
 * keep their places, and the other surfaces their ids. The given model is not changed.
 */
export async function joinMeshes<
  Mesh extends ModelMesh | StreamedMesh,
  Image extends ModelImage | TiledImage
>(
  model: Model<Mesh, Image>,
  join: Join
): Promise<Model<Mesh | ModelMesh, Image | ModelImage | ModelAtlas>> {
  if (!JOINS.includes(join)) {
    throw new Error(`"join" must be one of ${JOINS.join(', ')}, not ${JSON.stringify(join)}.`);
  }
  if (join === 'none') return model;
  // A damaged image is reported when it is decoded.
  const sizeOf = memoize(({bytes}: ModelImage) =>
    measureImage(bytes).then(
      ({width, height}) => [width, height],
      () => [1, 1]
    )
  );
  type Surface = ModelSurface<Mesh | ModelMesh, Image | ModelImage | ModelAtlas>;
  const lists = model.parts.map(({surfaces}): (Surface | undefined)[] => [...surfaces]);
  for (const pieces of affordable(findSets(model.parts, join))) {
    const joined = await joinSet(pieces, sizeOf);
    if (!joined) continue;
    for (const {part, slot} of pieces) lists[part][slot] = undefined;
    lists[pieces[0].part][pieces[0].slot] = joined;
  }
  const parts = model.parts.map((part, index) => {
    const hasGaps = lists[index].includes(undefined);
    const surfaces = lists[index].flatMap((surface, id) => {
      if (!surface) return [];
      return [hasGaps ? {...surface, parameters: {id, ...surface.parameters}} : surface];
    });
    return {...part, surfaces};
  });
  return {...model, parts};
}
