/**
 * Among many lights, a point takes the near and bright ones singly and the rest in groups: a cut
 * through the tree. After Walter et al., "Lightcuts", 2005.
 */
export const lightCutsWgsl = /* wgsl */ `
// A group is split if it may be wrong by this share of all the local light.
const CUT_TOLERANCE = 0.012;
// Nor may it be wider than this sine, however dim: the lights that outshine it may be hidden.
const WIDEST_GROUP = 0.8;

// The points of a tile that lie in one range of distance, and the cut at their centre.
struct LightCluster {
  center: vec3f,
  radius: f32,
  // The error that a group may have, as irradiance.
  tolerance: f32,
  @size(12) count: u32,
  nodes: array<u32, LIGHT_CLUSTER_NODES>,
}

fn firstClusterOf(view: View, tile: vec2u) -> u32 {
  let across = (view.size.x + LIGHT_CLUSTER_SIDE - 1u) / LIGHT_CLUSTER_SIDE;
  return (tile.y * across + tile.x) * LIGHT_CLUSTERS_PER_TILE;
}

fn shinesTowards(view: View, node: LightNode, position: vec3f, reach: f32) -> bool {
  return node.coneCosine <= -1.0 || nodeImportance(view, node, position, vec3f(), reach) > 0.0;
}

// The error is mostly that of one light's shadow standing for all, which grows with the group's width.
fn shouldSplit(node: LightNode, squaredDistance: f32, tolerance: f32) -> bool {
  let sine = node.radius * inverseSqrt(squaredDistance);
  return sine > WIDEST_GROUP || brightnessOf(node.intensity) * max(sine, node.unevenness) > tolerance * squaredDistance;
}

// A region's points lie this far from a node's centre, as a mean square.
fn squaredDistanceToNode(view: View, node: LightNode, position: vec3f, reach: f32) -> f32 {
  let offset = lightNodeCenter(view, node) - position;
  return max(dot(offset, offset) + 0.5 * reach * reach, 1e-30);
}

// From a rough sum of the local light around a point. Its brightest part is left out, so that the
// shadow of a nearby lamp is no coarser than its surroundings.
fn cutToleranceAt(view: View, position: vec3f, reach: f32) -> f32 {
  var sum = 0.0;
  var brightest = 0.0;
  let end = lightNodeAt(0u).end;
  for (var index = 0u; index < end;) {
    let node = lightNodeAt(index);
    let squaredDistance = squaredDistanceToNode(view, node, position, reach);
    if !shinesTowards(view, node, position, reach) {
      index = node.end;
    } else if !isLightLeaf(node, index) && node.radius * node.radius > 0.5 * squaredDistance {
      index++;
    } else {
      let irradiance = brightnessOf(node.intensity) * select(1.0, node.meanProfile, node.isAlike == 0u) / squaredDistance;
      sum += irradiance;
      brightest = max(brightest, select(0.0, irradiance, isLightLeaf(node, index)));
      index = node.end;
    }
  }
  return CUT_TOLERANCE * max(sum - brightest, 0.1 * sum);
}

// The vector irradiance of the group's lights, to second order in their offsets from its centre.
fn groupIncidence(node: LightNode, offset: vec3f) -> Incidence {
  let perSquared = 1.0 / max(dot(offset, offset), 1e-30);
  let toCenter = offset * sqrt(perSquared);
  let variances = node.variances * perSquared;
  let covariances = node.covariances * perSquared;
  let spread = variances * toCenter + covariances.yzx * toCenter.zxy + covariances.zxy * toCenter.yzx;
  let vector = toCenter * (1.0 - 1.5 * dot(variances, vec3f(1.0)) + 7.5 * dot(toCenter, spread)) - 3.0 * spread;
  let toLight = normalizeOr(vector, toCenter);
  var profile = 1.0;
  if node.isAlike == 0u {
    profile = select(0.0, node.meanProfile, dot(-toLight, node.axis) >= node.coneCosine - 1e-6);
  } else if node.coneCosine > -1.0 || node.meanProfile < 0.999 {
    profile = lightProfile(lightAt(node.light), -toLight);
  }
  return Incidence(toLight, node.intensity * (profile * length(vector) * perSquared));
}
`;
