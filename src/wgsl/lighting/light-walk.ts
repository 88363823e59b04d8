/** Goes through the suns, local lights and groups of lights that reach a point on screen. */
export const lightWalkWgsl = /* wgsl */ `
// A pixel splits a group further only if it is this far past its cluster's tolerance.
const PIXEL_LENIENCY = 1.5;
// A light that gives this many tolerances has sharp shadows. Dimmer ones are up to so many levels coarser.
const SHARP_SHADOW_TOLERANCES = 12.0;
const COARSEST_SHADOW = 3.0;
// A group has the coarsest, unless it gives this many tolerances: about a fifth of the local light.
const LEADING_GROUP_TOLERANCES = 16.0;

struct LightWalk {
  position: vec3f,
  // The next of the lights that are taken singly.
  row: u32,
  // Its cluster, if it is in one, and which of its nodes are left.
  cluster: u32,
  slot: u32,
  slotStep: u32,
  slotCount: u32,
  // What is left of the present node's subtree.
  node: u32,
  nodeEnd: u32,
  tolerance: f32,
}

// A sharp reflection, in which the lights of a group would be seen apart. An alpha of 1 is none.
struct Gloss {
  normal: vec3f,
  alpha: f32,
  toView: vec3f,
}

struct LightTerm {
  // Whose shadow it has; NO_ID after the last.
  index: u32,
  isGroup: bool,
  // As from a point.
  incidence: Incidence,
  // How many levels coarser than a pixel its shadow may be.
  coarseness: f32,
}

fn beginLightWalk(view: View, pixel: vec2u, position: vec3f) -> LightWalk {
  var walk = LightWalk(position, 0u, 0u, 0u, 1u, 0u, 0u, 0u, 0.0);
  if !HAS_MANY_LIGHTS {
    return walk;
  }
  let first = firstClusterOf(view, pixel / LIGHT_CLUSTER_SIDE);
  for (var cluster = first; cluster < first + LIGHT_CLUSTERS_PER_TILE; cluster++) {
    if distance(position, lightClusters[cluster].center) <= lightClusters[cluster].radius {
      walk.cluster = cluster;
      walk.slotCount = lightClusters[cluster].count;
      walk.tolerance = lightClusters[cluster].tolerance;
      return walk;
    }
  }
  // A point off the opaque surfaces makes its own cut.
  walk.nodeEnd = lightNodeAt(0u).end;
  walk.tolerance = cutToleranceAt(view, position, 0.0);
  return walk;
}

// Whether the group's half vectors are wider than the lobe, and near it.
fn showsInGloss(gloss: Gloss, node: LightNode, offset: vec3f) -> bool {
  let perDistance = inverseSqrt(dot(offset, offset));
  let halfway = gloss.toView + offset * perDistance;
  let width = node.radius * perDistance;
  let lobe = gloss.alpha * length(halfway);
  return gloss.alpha < 1.0 && width > lobe && length(cross(gloss.normal, halfway)) < width + 2.0 * lobe;
}

fn nextInCut(view: View, walk: ptr<function, LightWalk>, gloss: Gloss) -> LightTerm {
  while walk.node < walk.nodeEnd || walk.slot < walk.slotCount {
    let isListed = walk.node >= walk.nodeEnd;
    var index = walk.node;
    if isListed {
      index = lightClusters[walk.cluster].nodes[walk.slot];
      walk.slot += walk.slotStep;
    }
    let node = lightNodeAt(index);
    walk.nodeEnd = select(walk.nodeEnd, node.end, isListed);
    walk.node = node.end;
    let offset = lightNodeCenter(view, node) - walk.position;
    var term = LightTerm(node.light, !isLightLeaf(node, index), Incidence(), 0.0);
    if !term.isGroup {
      term.incidence = incidenceAt(view, lightAt(node.light), walk.position);
    } else if !shinesTowards(view, node, walk.position, 0.0) {
      continue;
    } else if shouldSplit(node, max(dot(offset, offset), 1e-30), PIXEL_LENIENCY * walk.tolerance) || showsInGloss(gloss, node, offset) {
      walk.node = index + 1u;
      continue;
    } else {
      term.incidence = groupIncidence(node, offset);
    }
    let brightness = brightnessOf(term.incidence.irradiance);
    if brightness > 0.0 {
      let dimness = min(log2(max(SHARP_SHADOW_TOLERANCES * walk.tolerance / brightness, 1.0)), COARSEST_SHADOW);
      term.coarseness = select(dimness, COARSEST_SHADOW, term.isGroup && brightness < LEADING_GROUP_TOLERANCES * walk.tolerance);
      return term;
    }
  }
  return LightTerm(NO_ID, false, Incidence(), 0.0);
}

fn nextLight(view: View, walk: ptr<function, LightWalk>, gloss: Gloss) -> LightTerm {
  let summary = lightSummary();
  let index = select(walk.row, summary.farCount, walk.row == summary.sunCount);
  if index < select(scene.lightCount, summary.farCount, HAS_MANY_LIGHTS) {
    walk.row = index + 1u;
    return LightTerm(index, false, incidenceAt(view, lightAt(index), walk.position), 0.0);
  }
  if HAS_MANY_LIGHTS {
    return nextInCut(view, walk, gloss);
  }
  return LightTerm(NO_ID, false, Incidence(), 0.0);
}

fn receiverFor(term: LightTerm, receiver: ShadowReceiver) -> ShadowReceiver {
  var coarser = receiver;
  coarser.coarseness = term.coarseness;
  return coarser;
}
`;

/** Tells the shadows which lights shading will look up. */
export const visitLightsWgsl = /* wgsl */ `
fn visitLights(view: View, pixel: vec2u, receiver: ShadowReceiver) {
  var walk = beginLightWalk(view, pixel, receiver.position);
  // A page spans many pixels, so four neighbours share their cluster's list out.
  walk.slot = (pixel.x & 1u) + 2u * (pixel.y & 1u);
  walk.slotStep = 4u;
  loop {
    let term = nextLight(view, &walk, Gloss(vec3f(), 1.0, vec3f()));
    if term.index == NO_ID {
      return;
    }
    if brightnessOf(term.incidence.irradiance) > 0.0 {
      requestShadow(term.index, receiverFor(term, receiver));
    }
  }
}
`;
