import type {GLTF} from '@gltf-transform/core';
import type {Keyframes} from '../animation/keyframes.ts';
import {quote} from '../errors.ts';
import {memoize} from '../memoize.ts';
import type {ModelChannel, ModelClip, ModelNode} from '../model.ts';
import type {Document} from './document.ts';

const INTERPOLATIONS = new Map<string, Keyframes['interpolation']>([
  ['STEP', 'step'],
  ['LINEAR', 'linear'],
  ['CUBICSPLINE', 'cubicSpline']
]);
const PATHS = ['translation', 'rotation', 'scale', 'weights'];

function areFinite(numbers: Float32Array): boolean {
  for (let at = 0; at < numbers.length; at++) if (!Number.isFinite(numbers[at])) return false;
  return true;
}

function areInOrder(times: Float32Array): boolean {
  for (let key = 1; key < times.length; key++) if (times[key] < times[key - 1]) return false;
  return true;
}

/** The function returned gives a phrase for a channel that cannot be played. */
function channelReader({accessors}: Document, nodes: ModelNode[]) {
  // Channels share their keys.
  const [isSound, isRising] = [memoize(areFinite), memoize(areInOrder)];
  return (
    {target}: GLTF.IAnimationChannel,
    sampler: Partial<GLTF.IAnimationSampler> = {}
  ): ModelChannel | string => {
    const [node, path] = [nodes[target?.node ?? -1], target?.path];
    if (!node || !PATHS.includes(path)) return "it moves neither a node nor a node's weights";
    const {input = -1, output = -1} = sampler;
    if (!accessors.countOf(input) || !accessors.countOf(output)) return 'it has no keys';
    const interpolation = INTERPOLATIONS.get(sampler.interpolation || 'LINEAR');
    if (!interpolation) return 'its interpolation is unknown';
    const [times, values] = [accessors.floatsOf(input), accessors.floatsOf(output)];
    const size = node[path].length * (interpolation === 'cubicSpline' ? 3 : 1);
    if (values.length !== times.length * size) return 'its values do not match its times';
    if (!isSound(times) || !isSound(values)) return 'its keys are not all finite';
    if (!isRising(times)) return 'its times are out of order';
    return {node, path, keyframes: {times, values, interpolation, isRotation: path === 'rotation'}};
  };
}

export function readClips(document: Document, nodes: ModelNode[]): ModelClip[] {
  const readChannel = channelReader(document, nodes);
  return (document.json.animations ?? []).flatMap((animation, index) => {
    const name = animation.name || `clip ${index}`;
    const channels = (animation.channels ?? []).flatMap(channel => {
      const read = readChannel(channel, animation.samplers?.[channel.sampler]);
      if (typeof read !== 'string') return [read];
      document.warn(`a channel of the animation ${quote(name)} is skipped: ${read}`);
      return [];
    });
    return channels.length > 0 ? [{name, channels}] : [];
  });
}
