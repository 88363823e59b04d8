import type {AnimationChannel, Node, Root} from '@gltf-transform/core';
import type {Keyframes} from '../animation/keyframes.ts';
import {quote} from '../errors.ts';
import type {ModelChannel, ModelClip, ModelNode, Warn} from '../model.ts';
import {floatsOf} from './accessors.ts';

const INTERPOLATIONS = {STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubicSpline'} as const;
const PATHS = ['translation', 'rotation', 'scale', 'weights'];

function faultOf({times, values, interpolation}: Keyframes, size: number): string | undefined {
  const areFinite = (numbers: ArrayLike<number>) =>
    Array.prototype.every.call(numbers, Number.isFinite);
  if (!interpolation) return 'its interpolation is unknown';
  if (times.length === 0) return 'it has no keys';
  if (values.length !== times.length * size * (interpolation === 'cubicSpline' ? 3 : 1)) {
    return 'its values do not match its times';
  }
  if (!areFinite(times) || !areFinite(values)) return 'its keys are not all finite';
  for (let key = 1; key < times.length; key++) {
    if (times[key] < times[key - 1]) return 'its times are out of order';
  }
  return undefined;
}

/** A phrase, for one that cannot be played. */
function readChannel(
  channel: AnimationChannel,
  nodes: Map<Node, ModelNode>
): ModelChannel | string {
  const node = nodes.get(channel.getTargetNode() as Node);
  const path = channel.getTargetPath();
  const sampler = channel.getSampler();
  const [input, output] = [sampler?.getInput(), sampler?.getOutput()];
  if (!node || !path || !PATHS.includes(path))
    return "it moves neither a node nor a node's weights";
  if (!sampler || !input || !output) return 'it has no keys';
  const keyframes = {
    times: floatsOf(input),
    values: floatsOf(output),
    interpolation: INTERPOLATIONS[sampler.getInterpolation()],
    isRotation: path === 'rotation'
  };
  return faultOf(keyframes, node[path].length) ?? {node, path, keyframes};
}

export function readClips(root: Root, nodes: Map<Node, ModelNode>, warn: Warn): ModelClip[] {
  return root.listAnimations().flatMap((animation, index) => {
    const name = animation.getName() || `clip ${index}`;
    const channels = animation.listChannels().flatMap(channel => {
      const read = readChannel(channel, nodes);
      if (typeof read !== 'string') return [read];
      warn(`a channel of the animation ${quote(name)} is skipped: ${read}`);
      return [];
    });
    return channels.length > 0 ? [{name, channels}] : [];
  });
}
