// The scene format. Files in it are kept for years: a later release may add keys, and must raise
// the version if it does, but may never change what a description of an earlier version means.

import type {ANARIDevice} from 'lumanari';
import * as v from 'valibot';
import {JOINS} from '../../join/kinds.ts';
import {tablesOf} from '../tables.ts';
import {clip, motions, node, playback} from './animation.ts';
import {
  choice,
  EntrySchemas,
  fields,
  id,
  ids,
  number,
  numbers,
  optional,
  positive,
  required,
  subtypes,
  text,
  vector,
  whole
} from './values.ts';

/** The newest version of the scene format, which is the one that is written. */
export const SCENE_VERSION = 1;
export const MOST_PLACEMENTS = 2 ** 24;
const MOST_SEGMENTS = 2048;

export const COMPONENT_TYPES = {
  float64: Float64Array,
  float32: Float32Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint8: Uint8Array,
  int8: Int8Array
};

export type ComponentType = keyof typeof COMPONENT_TYPES;

const identity = {'@@id': required(id, 'What others call it.')};
const source = (what: string) => required(text, `${what}: a relative URL or a data URL.`);
const segments = (fallback: number) => optional(whole(3, MOST_SEGMENTS), `Default ${fallback}.`);

const array = fields({
  data: optional(
    v.config(v.union([v.array(number), v.array(v.array(number))]), {abortEarly: true}),
    'The numbers.'
  ),
  source: v.optional(source('In place of `data`, a file of little-endian numbers')),
  componentType: optional(
    choice(Object.keys(COMPONENT_TYPES) as ComponentType[]),
    'How each number is stored. Default for a `source`: float32.'
  ),
  compression: optional(choice(['deflate']), 'If the `source` is a raw DEFLATE stream.'),
  byteOffset: optional(whole(0), 'Where in the `source` it starts. Default 0.'),
  length: optional(whole(0), 'How many numbers it has. Default: all, unless it is compressed.'),
  elementType: optional(v.string(), 'Such as `float32x3` or `unorm8x4-srgb`.'),
  dimensions: optional(v.array(whole(1)), 'Width and height of an image.')
});

const model = fields({
  source: v.optional(source('A model or `.clusters` file')),
  scene: optional(v.looseObject({}), 'In place of a `source`, a scene that has no `models`.'),
  smoothNormals: optional(v.boolean(), 'Gives smooth normals to meshes that have none.'),
  join: optional(choice(JOINS), 'Which meshes that meet become one. Default images.'),
  material: optional(id, 'The id of a material that replaces all of its own.'),
  materials: optional(v.record(id, id), 'By the name of one of its materials, what replaces it.'),
  variant: optional(id, 'The name of one of its sets of materials.'),
  clip: optional(
    v.union([id, whole(0), v.literal(false)], 'it must be a name, an index or false'),
    "The name or index of the clip that follows the scene's time, or false. Default 0."
  )
});

const pointed = {
  radius: optional(positive, 'To the corners. Default 1.'),
  height: optional(positive, 'Along y. Default 1.'),
  sides: segments(6)
};

const generator = subtypes({
  torus: {
    majorRadius: optional(positive, 'To the middle of the tube. Default 1.'),
    minorRadius: optional(positive, 'Of the tube. Default 0.3.'),
    majorSegments: segments(48),
    minorSegments: segments(24)
  },
  crystal: pointed,
  prism: {...pointed, bevel: optional(v.pipe(number, v.minValue(0)), 'Of its rims. Default 0.')}
});

const morphTargets = optional(
  v.array(
    fields({
      POSITION: v.optional(numbers),
      NORMAL: v.optional(numbers),
      TANGENT: v.optional(numbers)
    })
  ),
  'Each has three offsets a vertex.'
);

const addressMode = v.optional(choice(['repeat', 'clamp-to-edge', 'mirror-repeat']));
const filter = v.optional(choice(['linear', 'nearest']));

const imageFile = {
  '@@type': v.optional(v.literal('image2D')),
  source: v.optional(source('In place of `image`, an image file')),
  imageIndex: optional(whole(0), 'Which image, if the `source` is a `.clusters` file.'),
  colorSpace: optional(choice(['srgb', 'linear']), 'Unset, sRGB in colour maps alone.'),
  textureCoordinateSet: optional(choice([0, 1]), 'Stands for `inAttribute`.'),
  transform: optional(vector(9), 'Column-major, of (u, v, 1). Stands for `inTransform`.'),
  offset: optional(
    vector(2),
    "With the next two, glTF's texture transform. They replace `transform`."
  ),
  rotation: optional(number, 'In radians.'),
  scale: optional(vector(2), 'How often it repeats along u and v.'),
  sampler: optional(
    fields({
      addressModeU: addressMode,
      addressModeV: addressMode,
      magFilter: filter,
      minFilter: filter,
      mipmapFilter: v.optional(choice(['linear', 'nearest', 'none']))
    }),
    'Stands for the wrap modes and, by `magFilter`, for `filter`.'
  )
};

const skin = fields({
  joints: optional(ids, 'The ids of nodes.'),
  inverseBindMatrices: optional(numbers, '16 numbers a joint. Default: identities.'),
  node: optional(id, 'The node that places the surface, if any does.'),
  jointMatrices: optional(numbers, 'In place of all those, a fixed pose.')
});

const placement = {
  ...identity,
  surface: optional(id, 'In place of a `group`, the id of one surface.'),
  model: optional(id, 'In place of a `group`, the id of a model.'),
  position: optional(numbers, 'Three numbers, or three a placement.'),
  rotation: optional(numbers, 'Radians about x, y and z, or three a placement; or one quaternion.'),
  scale: optional(v.union([number, numbers]), 'One number, three, or three a placement.'),
  matrix: optional(numbers, 'In place of those three: 16 column-major numbers a placement.'),
  parent: optional(id, 'The id of a node that carries it.'),
  ...motions
};

const distribution = subtypes({
  starfield: {
    ...identity,
    surface: required(id, 'What is placed.'),
    count: required(whole(0, MOST_PLACEMENTS), 'How many times.'),
    radius: required(positive, 'Of the sphere around the origin on which they lie.'),
    seed: optional(v.pipe(v.number(), v.integer()), 'Chooses the pattern. Default 0.')
  }
});

const aim = {
  position: optional(vector(3), 'Where it is. Default 0, 4, 12.'),
  direction: optional(vector(3), 'The way it looks. Unset, at its `target`.'),
  target: optional(vector(3), 'What it looks at, unless it has a `direction`. Default 0, 0, 0.'),
  orbit: optional(
    fields({speed: optional(number, 'Radians a second. Default 0.1.')}),
    'Circles about `up` through its `target`.'
  )
};

const contents = {
  name: optional(v.string(), 'A label for messages.'),
  surfaces: optional(ids, 'The ids of its surfaces.'),
  lights: optional(ids, 'The ids of its lights.')
};

function byId<Value>(entry: v.GenericSchema<Value>, description: string) {
  return optional(v.record(id, entry), description);
}

/** The format, with the subtypes and parameters that a device has now. */
export function sceneFormat(anari: ANARIDevice) {
  const entries = new EntrySchemas(anari, tablesOf(anari));
  const clusters = {source: source('A `.clusters` file'), headers: undefined};
  const shape = {generator: optional(generator, 'Makes the vertices of a shape.'), morphTargets};
  const geometry = entries.typed<
    Record<never, never>,
    typeof shape & Pick<typeof clusters, 'source'>
  >('geometry', {}, {triangle: shape, quad: {morphTargets}, clusters});
  const hdri = {source: v.optional(source('In place of `radiance`, an environment file'))};
  const texture = entries.typed<Record<never, never>, typeof imageFile>(
    'sampler',
    {},
    {image2D: imageFile}
  );
  const light = entries.typed<typeof identity & typeof motions, typeof hdri>(
    'light',
    {...identity, ...motions},
    {hdri}
  );
  const surface = entries.plain('surface', {skin: optional(skin, 'What poses its joints.')});
  const camera = entries.typed('camera', {'@@id': v.optional(identity['@@id']), ...aim});
  return fields({
    $schema: optional(v.string(), 'Where editors find the schema.'),
    version: required(v.literal(SCENE_VERSION), 'Of the format.'),
    name: optional(v.string(), 'A title.'),
    description: optional(v.string(), 'Any text.'),
    camera: optional(camera, 'The view.'),
    cameras: optional(v.array(camera), 'Other views.'),
    renderer: optional(entries.typed('renderer', {}), 'Any registered renderer.'),
    models: byId(model, 'Model files, by id. Instances place them.'),
    arrays: byId(array, 'Numbers, by id, for any key that takes a list of them.'),
    geometries: byId(geometry, 'Shapes, by id.'),
    textures: byId(texture, 'Samplers, by id.'),
    materials: byId(entries.typed('material', {}), 'Materials, by id.'),
    surfaces: byId(surface, 'Geometries with materials, by id.'),
    groups: byId(fields(contents), 'Surfaces and lights that are placed together, by id.'),
    instances: optional(v.array(entries.plain('instance', placement)), 'Placements.'),
    distributions: optional(v.array(distribution), 'Generated placements.'),
    lights: optional(v.array(light), 'Lights.'),
    world: optional(
      fields({...contents, instances: optional(ids, 'The ids of instances and distributions.')}),
      'What is shown. Unset, all instances, and the lights that no group holds.'
    ),
    nodes: byId(node, 'A hierarchy of transforms, by id.'),
    clips: optional(v.array(clip), 'Keyframe animations.'),
    playback: optional(playback, 'How clips play.'),
    time: optional(number, "The time of motions and of models' clips on loading.")
  });
}

/** A scene as plain data. See docs/scenes.md. */
export type SceneDescription = v.InferOutput<ReturnType<typeof sceneFormat>>;

type Section<Key extends keyof SceneDescription> = NonNullable<SceneDescription[Key]>;

export type ArrayEntry = Section<'arrays'>[string];
export type ModelEntry = Section<'models'>[string];
export type GeometryEntry = Section<'geometries'>[string];
export type TextureEntry = Section<'textures'>[string];
export type SurfaceEntry = Section<'surfaces'>[string];
export type InstanceEntry = Section<'instances'>[number];
export type DistributionEntry = Section<'distributions'>[number];
export type LightEntry = Section<'lights'>[number];
export type CameraEntry = Section<'camera'>;
export type Generator = v.InferOutput<typeof generator>;

export function isDataUrl(source: string): boolean {
  return /^data:/i.test(source);
}

/** The ids that the world lists, given or implied. */
export function worldListsOf(description: SceneDescription) {
  const {world = {}, surfaces = {}, groups = {}, lights = []} = description;
  const placed = [...(description.instances ?? []), ...(description.distributions ?? [])];
  const grouped = new Set(Object.values(groups).flatMap(group => group.lights ?? []));
  return {
    surfaces: world.surfaces ?? (placed.length > 0 ? [] : Object.keys(surfaces)),
    instances: world.instances ?? placed.map(entry => entry['@@id']),
    lights: world.lights ?? lights.map(entry => entry['@@id']).filter(id => !grouped.has(id))
  };
}
