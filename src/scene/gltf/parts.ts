import type {Mesh, Node, Primitive} from '@gltf-transform/core';
import type {MappingList} from '@gltf-transform/extensions';
import type {NodePoses} from '../animation/node-poses.ts';
import {memoize} from '../memoize.ts';
import {
  type ModelNode,
  type ModelPart,
  type ModelPlacement,
  type ModelSurface,
  plainMaterial,
  type Warn
} from '../model.ts';
import {frozen} from './deformation.ts';
import {materialReader} from './materials.ts';
import {offsetsOf} from './nodes.ts';
import {primitiveReader} from './primitives.ts';

export interface Motion {
  poses: NodePoses;
  /** The nodes that some clip moves. */
  moving: ReadonlySet<ModelNode>;
  /** Those whose morph weights one changes. */
  morphing: ReadonlySet<ModelNode>;
}

interface GrowingPart {
  name: string;
  surfaces: ModelSurface[];
  placements: ModelPlacement[];
  count: number;
}

function surfaceReader({poses, moving}: Motion, warn: Warn) {
  const readPrimitive = primitiveReader(warn);
  const readMaterial = materialReader(warn);
  const plainFor = memoize((colors: boolean) => plainMaterial({colors}));

  const variantsOf = (primitive: Primitive) => {
    const mappings = primitive.getExtension<MappingList>('KHR_materials_variants')?.listMappings();
    const entries = mappings?.flatMap(mapping => {
      const material = mapping.getMaterial();
      if (!material) return [];
      return mapping.listVariants().map(variant => [variant.getName(), readMaterial(material)]);
    });
    return entries?.length ? {variants: Object.fromEntries(entries)} : {};
  };

  return (primitive: Primitive, {skin, weights}: ModelNode): ModelSurface[] => {
    const rest = readPrimitive(primitive, skin?.joints.length ?? 0);
    if (!rest) return [];
    const targetCount = rest.morphTargets?.length;
    const deformable = targetCount ? {...rest, morphWeights: weights.slice(0, targetCount)} : rest;
    const jointMatrices = skin && rest.joints && poses.jointMatrices(skin);
    const mesh = targetCount || jointMatrices ? frozen(deformable, jointMatrices) : rest;
    // Nothing but a clip can move a joint, whereas an application may set morph weights.
    const mayDeform =
      targetCount || (jointMatrices && skin.joints.some(joint => moving.has(joint)));
    const material = primitive.getMaterial();
    return [
      {
        mesh,
        material: material ? readMaterial(material) : plainFor(Boolean(mesh.colors)),
        ...(mayDeform && {rig: {mesh: deformable, jointMatrices}}),
        ...variantsOf(primitive)
      }
    ];
  };
}

/** Gathers the placements of each mesh, so that one used many times in one pose is one part. */
export function partCollector(motion: Motion, warn: Warn) {
  const readSurface = surfaceReader(motion, warn);
  const parts: GrowingPart[] = [];
  const partsByPose = memoize((_: Mesh) => new Map<ModelNode | string, GrowingPart>());

  const addPart = (mesh: Mesh, node: ModelNode): GrowingPart => {
    const surfaces = mesh.listPrimitives().flatMap(primitive => readSurface(primitive, node));
    const name = mesh.getName() || node.name || `mesh ${parts.length}`;
    const part = {name, surfaces, placements: [], count: 0};
    if (surfaces.length > 0) parts.push(part);
    return part;
  };

  const place = (mesh: Mesh, source: Node, node: ModelNode) => {
    const pose = node.skin || motion.morphing.has(node) ? node : node.weights.join();
    const part = partsByPose(mesh).get(pose) ?? addPart(mesh, node);
    partsByPose(mesh).set(pose, part);
    const offsets = offsetsOf(source);
    part.placements.push({node, first: part.count, offsets});
    part.count += offsets ? offsets.length / 16 : 1;
  };

  const finish = (): ModelPart[] =>
    parts.map(({count, ...part}) => {
      const transforms = new Float64Array(count * 16);
      for (const placement of part.placements) motion.poses.writeTransforms(placement, transforms);
      return {...part, transforms};
    });
  return {place, finish};
}
