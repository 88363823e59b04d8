import type {GLTF} from '@gltf-transform/core';
import type {NodePoses} from '../animation/node-poses.ts';
import {memoize} from '../memoize.ts';
import {
  type ModelNode,
  type ModelPart,
  type ModelPlacement,
  type ModelSurface,
  plainMaterial
} from '../model.ts';
import {MATRIX_BYTES, sumOf} from './claims.ts';
import {frozen} from './deformation.ts';
import type {Document} from './document.ts';
import {materialReader, variantReader} from './materials.ts';
import {type Hierarchy, offsetsOf} from './nodes.ts';
import {primitiveReader} from './primitives.ts';

export interface Motion {
  poses: NodePoses;
  /** The nodes that some clip moves. */
  moving: ReadonlySet<ModelNode>;
  /** Those whose morph weights one changes. */
  morphing: ReadonlySet<ModelNode>;
}

/** A mesh in one pose, which is that of its first placement's node. */
interface PosedMesh {
  mesh: GLTF.IMesh;
  placements: ModelPlacement[];
  count: number;
}

/** About what a posed surface costs: its objects, and for each vertex a copy and its attributes. */
const POSED_BYTES = {surface: 4096, vertex: 24, attribute: 8, offset: 12};

function surfaceReader(document: Document, {poses, moving}: Motion) {
  const readPrimitive = primitiveReader(document);
  const materialAt = materialReader(document);
  const variantsOf = variantReader(document.json, materialAt);
  const plainFor = memoize((colors: boolean) => plainMaterial({colors}));

  return (primitive: GLTF.IMeshPrimitive, {skin, weights}: ModelNode): ModelSurface[] => {
    const rest = readPrimitive(primitive, skin?.joints.length ?? 0);
    if (!rest) return [];
    const targetCount = rest.morphTargets?.length;
    const deformable = targetCount ? {...rest, morphWeights: weights.slice(0, targetCount)} : rest;
    const jointMatrices = skin && rest.joints && poses.jointMatrices(skin);
    const mesh = targetCount || jointMatrices ? frozen(deformable, jointMatrices) : rest;
    const {material} = primitive;
    const surface: ModelSurface = {
      mesh,
      material: material === undefined ? plainFor(Boolean(mesh.colors)) : materialAt(material)
    };
    // Nothing but a clip can move a joint, whereas an application may set morph weights.
    if (targetCount || (jointMatrices && skin.joints.some(joint => moving.has(joint)))) {
      surface.rig = {mesh: deformable, jointMatrices};
    }
    const variants = variantsOf(primitive);
    if (variants) surface.variants = variants;
    return [surface];
  };
}

/** Gathers the placements of each mesh, so that one used many times in one pose is one part. */
function gatherPlacements(document: Document, {nodes, shown}: Hierarchy, {morphing}: Motion) {
  const {nodes: sources = [], meshes = []} = document.json;
  const byPose = new Map<ModelNode | string, PosedMesh>();
  for (const index of shown) {
    const {mesh} = sources[index];
    if (mesh === undefined) continue;
    const node = nodes[index];
    const pose = node.skin || morphing.has(node) ? node : `${mesh} ${node.weights}`;
    const posed = byPose.get(pose) ?? {mesh: meshes[mesh], placements: [], count: 0};
    byPose.set(pose, posed);
    const offsets = offsetsOf(document, sources[index]);
    posed.placements.push({node, first: posed.count, offsets});
    posed.count += offsets ? offsets.length / 16 : 1;
  }
  return [...byPose.values()];
}

/** A few bytes of a node make a copy of a whole mesh, if they give it a skin or weights. */
function claimCopies({accessors, claim}: Document, posed: readonly PosedMesh[]): void {
  const bytesOf = ({attributes = {}, indices, targets = []}: GLTF.IMeshPrimitive) => {
    const stored = accessors.countOf(attributes.POSITION) ?? 0;
    const bytesAVertex =
      POSED_BYTES.vertex +
      POSED_BYTES.attribute * Object.keys(attributes).length +
      POSED_BYTES.offset * sumOf(targets, target => Object.keys(target).length);
    return (
      POSED_BYTES.surface + bytesAVertex * Math.min(stored, accessors.countOf(indices) ?? stored)
    );
  };
  for (const {mesh, placements} of posed) {
    const {skin, weights} = placements[0].node;
    if (!skin && weights.length === 0) continue;
    const poseBytes = MATRIX_BYTES * ((skin?.joints.length ?? 0) + weights.length);
    const bytes = sumOf(mesh.primitives ?? [], primitive => bytesOf(primitive) + poseBytes);
    claim(bytes, 'a copy of its meshes for each skinned or morphed node');
  }
}

export function readParts(document: Document, hierarchy: Hierarchy, motion: Motion): ModelPart[] {
  const posed = gatherPlacements(document, hierarchy, motion);
  claimCopies(document, posed);
  const readSurface = surfaceReader(document, motion);
  const parts: ModelPart[] = [];
  for (const {mesh, placements, count} of posed) {
    const [{node}] = placements;
    const surfaces = (mesh.primitives ?? []).flatMap(primitive => readSurface(primitive, node));
    if (surfaces.length === 0) continue;
    const transforms = new Float64Array(count * 16);
    for (const placement of placements) motion.poses.writeTransforms(placement, transforms);
    const name = mesh.name || node.name || `mesh ${parts.length}`;
    parts.push({name, surfaces, placements, transforms});
  }
  return parts;
}
