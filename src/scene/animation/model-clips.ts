// Plays a model's clips on the objects that were made of it.

import {Vector3} from '@math.gl/core';
import type {ANARICamera, ANARIInstance, ANARILight, ANARIObject, ANARISurface} from 'lumanari';
import {memoize} from '../memoize.ts';
import type {AnyModel, ModelCamera, ModelLight, ModelNode, ModelPart, ModelSkin} from '../model.ts';
import {type Clip, keyframeClip} from './clip.ts';
import {NodePoses} from './node-poses.ts';

export interface PartObjects extends Pick<ModelPart, 'placements' | 'transforms'> {
  instance: ANARIInstance;
  /** Those of its surfaces that have a rig. */
  rigged: ANARISurface[];
}

export interface ModelObjects {
  parts: PartObjects[];
  lights: Map<ModelLight | undefined, ANARILight>;
  cameras: Map<ModelCamera | undefined, ANARICamera>;
}

/** Brings objects up to date with the nodes that have changed. */
type Follower = (changed: ReadonlySet<ModelNode>) => void;

const LEAST_SINE = 1e-6;

function commitChanges(object: ANARIObject, parameters: Record<string, number[]>): void {
  const committed = object.getParameters() as Record<string, number[] | undefined>;
  const differs = ([name, numbers]: [string, number[]]) =>
    numbers.some((number, at) => number !== committed[name]?.[at]);
  const changes = Object.entries(parameters).filter(differs);
  if (changes.length > 0) object.setParameters(Object.fromEntries(changes)).commitParameters();
}

function followView(poses: NodePoses, node: ModelNode, object: ANARILight | ANARICamera): void {
  const {position, direction, up} = poses.viewOf(node);
  // A node that is scaled to nothing, to hide it, points nowhere.
  const isAimed =
    new Vector3(direction).normalize().cross(new Vector3(up).normalize()).len() > LEAST_SINE;
  commitChanges(object, {
    ...(object.subtype !== 'directional' && {position}),
    ...(isAimed && object.subtype !== 'point' && {direction}),
    ...(isAimed && object.type === 'camera' && {up})
  });
}

function instanceFollower(
  poses: NodePoses,
  {instance, placements = [], transforms}: PartObjects
): Follower {
  return moved => {
    // Placements that the clip does not move stay wherever the application has put them.
    const committed = instance.state.transforms;
    const transform = Float64Array.from(
      committed.length === transforms.length ? committed : transforms
    );
    for (const placement of placements) {
      if (moved.has(placement.node)) poses.writeTransforms(placement, transform);
    }
    instance.setParameter('transform', transform).commitParameters();
  };
}

/** Who must hear when each node moves, and when its weights change. */
function findFollowers(
  poses: NodePoses,
  nodes: ModelNode[],
  {parts, lights, cameras}: ModelObjects
) {
  const ofMotion = memoize((_: ModelNode) => new Set<Follower>());
  const ofWeights = memoize((_: ModelNode) => new Set<Follower>());
  const skinned = memoize((skin: ModelSkin) => {
    const surfaces: ANARISurface[] = [];
    const follow = () => {
      const jointMatrices = poses.jointMatrices(skin);
      for (const surface of surfaces)
        surface.setParameter('skin', {jointMatrices}).commitParameters();
    };
    for (const joint of skin.joints) ofMotion(joint).add(follow);
    return surfaces;
  });
  for (const part of parts) {
    const follow = instanceFollower(poses, part);
    const morphed = part.rigged
      .map(({state}) => state.geometry)
      .filter(({state}) => state.morphing);
    for (const {node} of part.placements ?? []) {
      if (node.skin) skinned(node.skin).push(...part.rigged.filter(({state}) => state.skin));
      else ofMotion(node).add(follow);
      for (const geometry of morphed) {
        const count = geometry.state.morphing?.weights.length;
        ofWeights(node).add(() =>
          commitChanges(geometry, {morphWeights: poses.poseOf(node).weights.slice(0, count)})
        );
      }
    }
  }
  for (const node of nodes) {
    for (const object of [lights.get(node.light), cameras.get(node.camera)]) {
      if (object) ofMotion(node).add(() => followView(poses, node, object));
    }
  }
  return {ofMotion, ofWeights};
}

function notify(changed: ReadonlySet<ModelNode>, followersOf: (node: ModelNode) => Set<Follower>) {
  const followers = new Set([...changed].flatMap(node => [...followersOf(node)]));
  for (const follow of followers) follow(changed);
}

export function modelClips({nodes = [], clips = []}: AnyModel, objects: ModelObjects): Clip[] {
  if (clips.length === 0) return [];
  const poses = new NodePoses(nodes);
  const {ofMotion, ofWeights} = findFollowers(poses, nodes, objects);
  const reweighted = new Set<ModelNode>();
  const commit = () => {
    notify(poses.update(), ofMotion);
    notify(reweighted, ofWeights);
    reweighted.clear();
  };
  return clips.map(({name, channels}) => {
    const tracks = channels.map(({node, path, keyframes}) => ({
      keyframes,
      stage(value: number[] | undefined) {
        if (poses.stage(node, path, value) && path === 'weights') reweighted.add(node);
      }
    }));
    return keyframeClip(name, tracks, commit);
  });
}
