// The parts of the format that describe motion.

import * as v from 'valibot';
import {
  choice,
  fields,
  id,
  ids,
  number,
  numbers,
  optional,
  required,
  subtypes,
  vector,
  whole
} from './values.ts';

const rhythm = {
  speed: optional(number, 'Radians a second. Default 1.'),
  phase: optional(number, 'Radians at time 0. Default 0.')
};
const axis = optional(choice(['x', 'y', 'z']), 'What it turns about. Default y.');

export const motion = subtypes({
  orbit: {
    ...rhythm,
    center: optional(vector(3), 'Default: on the y axis, at the height of `position`.'),
    radius: optional(number, 'Default: the level distance of `position` from `center`.'),
    height: optional(number, 'How far it rises and falls on its way. Default 0.'),
    verticalFrequency: optional(number, 'Rises in a turn. Default 1.'),
    inclination: optional(number, 'Radians by which the circle tilts about x. Default 0.')
  },
  bob: {...rhythm, amplitude: optional(number, 'How far it rises and falls. Default 1.')},
  pulse: {
    ...rhythm,
    amplitude: optional(number, "Of a light's strength or an instance's size. Default 0.5.")
  },
  spin: {...rhythm, axis},
  wobble: {...rhythm, axis, amplitude: optional(number, 'In radians. Default 0.25.')},
  follow: {
    target: required(id, 'The id of an instance.'),
    offset: optional(vector(3), "From the target's position.")
  }
});

export const motions = {
  animation: optional(motion, 'A motion that follows the time of whichever clip plays.'),
  animations: optional(v.array(motion), 'Several motions, applied in turn.')
};

export const node = fields({
  parent: optional(id, 'The id of the node that carries this one.'),
  translation: optional(vector(3), 'Default 0, 0, 0.'),
  rotation: optional(vector(4), 'A quaternion: x, y, z, w.'),
  scale: optional(vector(3), 'Default 1, 1, 1.'),
  matrix: optional(vector(16), 'Column-major, in place of those three.'),
  instances: optional(ids, "Instances whose transform is replaced by the node's."),
  weights: optional(v.array(number), 'The `morphWeights` of its `geometries`.'),
  geometries: optional(ids, 'Geometries that take its `weights`.')
});

const TARGET_TYPES = [
  'node',
  'instance',
  'geometry',
  'material',
  'sampler',
  'light',
  'camera',
  'renderer'
] as const;

const track = fields({
  target: fields({
    type: required(choice(TARGET_TYPES), 'What moves. A sampler is one of the `textures`.'),
    identifier: optional(id, 'Its id. The `camera` and the `renderer` need none.'),
    path: required(id, 'The key of its entry that changes.'),
    component: optional(whole(0), 'Which number of that key. Unset, all.')
  }),
  times: required(numbers, 'In seconds, rising.'),
  values: required(numbers, 'One a time. In a cubic spline three: in-tangent, value, out-tangent.'),
  interpolation: optional(choice(['LINEAR', 'STEP', 'CUBICSPLINE']), 'Default LINEAR.'),
  baseTransform: optional(
    fields({offset: vector(2), rotation: number, scale: vector(2)}),
    "What a texture's `offset`, `rotation` and `scale` are where no track gives them."
  )
});

export const clip = fields({
  name: required(id, 'Unique among the clips.'),
  duration: optional(v.pipe(number, v.minValue(0)), 'In seconds. Default: until its last key.'),
  time: optional(number, 'The time at which it poses the scene on loading. Unset, it does not.'),
  tracks: v.array(track)
});

export const playback = fields({
  clip: optional(id, 'The name of the clip to play. Default: the first.'),
  playing: optional(v.boolean(), 'Whether a viewer starts it at once. Default true.'),
  speed: optional(number, 'Multiplies time. Default 1.'),
  loop: optional(choice(['repeat', 'once', 'ping-pong']), 'After the end. Default repeat.')
});

export type Motion = v.InferOutput<typeof motion>;
export type NodeEntry = v.InferOutput<typeof node>;
export type TrackEntry = v.InferOutput<typeof track>;
export type TargetType = TrackEntry['target']['type'];
export type Playback = v.InferOutput<typeof playback>;
