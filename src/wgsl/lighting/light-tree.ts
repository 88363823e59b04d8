/** Bounds on what the lights of a node give to a region. Conty Estevez and Kulla 2018. */
export const lightTreeWgsl = /* wgsl */ `
// What the rim of a node's cone counts for beside its axis: a spot is bright up to its edge.
const RIM_WEIGHT = 0.3;

fn isLightLeaf(node: LightNode, index: u32) -> bool {
  return node.end == index + 1u;
}

fn lightNodeCenter(view: View, node: LightNode) -> vec3f {
  return relativeTo(view, node.centerHigh, node.centerLow);
}

// The cosine of an angle once a cone's half angle is taken off it.
fn cosineWithin(cosine: f32, squaredSine: f32) -> f32 {
  let coneCosine = sqrt(max(1.0 - squaredSine, 0.0));
  let closer = cosine * coneCosine + sqrt(max(1.0 - cosine * cosine, 0.0) * squaredSine);
  return select(closer, 1.0, cosine >= coneCosine || squaredSine >= 1.0);
}

// An estimate of a node's irradiance within a distance of a point, which is 0 only if that is.
// A zero normal faces every way.
fn nodeImportance(view: View, node: LightNode, position: vec3f, normal: vec3f, reach: f32) -> f32 {
  let offset = lightNodeCenter(view, node) - position;
  let squaredDistance = max(dot(offset, offset), 1e-30);
  let toNode = offset * inverseSqrt(squaredDistance);
  let squaredRadius = (node.radius + reach) * (node.radius + reach);
  let squaredSine = min(squaredRadius / squaredDistance, 1.0);

  let inCone = cosineWithin(dot(-toNode, node.axis), squaredSine) - node.coneCosine;
  let ramp = mix(RIM_WEIGHT, 1.0, saturate(inCone / max(1.0 - node.coneCosine, 1e-7)));
  let emitted = select(select(0.0, ramp, inCone > -1e-6), 1.0, node.coneCosine <= -1.0);
  let received = select(max(cosineWithin(dot(normal, toNode), squaredSine), 0.0), 1.0, all(normal == vec3f()));
  return brightnessOf(node.intensity) * emitted * received / max(squaredDistance, 0.25 * squaredRadius);
}
`;
