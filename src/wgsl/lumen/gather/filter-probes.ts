/** Blends each texel with those of the probes about it, and projects the result onto harmonics. */
export const filterProbesWgsl = /* wgsl */ `
// A neighbour's hit counts until it lies this far, as a tangent, from the texel's direction.
const MOST_PARALLAX = 0.4;
// Each term's squared normalisation, times its band's share of a cosine lobe, over the constant term's.
const COSINE_CONVOLUTION = mat2x4f(vec4f(2.0, 2.0, 2.0, 5.0 / 16.0), vec4f(15.0 / 4.0, 15.0 / 4.0, 15.0 / 4.0, 15.0 / 16.0));

// Radiance, and the texel's cosine; below 0 where no probe knows it.
var<workgroup> texels: array<vec4f, PROBE_TEXELS>;
var<workgroup> texelTerms: array<mat2x4f, PROBE_TEXELS>;

// A neighbour's hit is taken to be no farther than the probe's own, so that what is near still
// shades it (Wright, "Radiance Caching for Real-Time Global Illumination", 2021).
fn agreementOf(offset: vec3f, direction: vec3f, distance: f32) -> f32 {
  let along = dot(offset, direction);
  return saturate(1.0 - length(offset - along * direction) / (MOST_PARALLAX * max(along + distance, 1e-30)));
}

// Returns radiance, and its weight.
fn filteredTexel(view: View, index: u32, probe: ScreenProbe, texel: u32, direction: vec3f) -> vec4f {
  let own = findings[index * PROBE_TEXELS + texel];
  let isKnown = stageOfFinding(own) != STAGE_NONE;
  let user = probeUserAt(view, probe.position, probe.normal);
  let tile = vec2i(pixelOfProbe(probe) / gather.spacing);
  var sum = vec4f(unpackRadiance(own.x), f32(isKnown));
  for (var tap = 0; tap < 9; tap++) {
    let other = probeOfTile(tile + vec2i(tap % 3, tap / 3) - 1);
    let finding = findings[other * PROBE_TEXELS + texel];
    if other != index && stageOfFinding(finding) != STAGE_NONE {
      let neighbour = probeAt(other);
      let distance = bitcast<f32>(select(finding.y, min(finding.y, own.y), isKnown));
      let weight = likenessOf(neighbour, user) * agreementOf(neighbour.position - probe.position, direction, distance);
      sum += weight * vec4f(unpackRadiance(finding.x), 1.0);
    }
  }
  return vec4f(sum.rgb / max(sum.a, 1e-30), sum.a);
}

// Irradiance over pi on the probe's own surface.
fn lightAtNormal() -> vec3f {
  var sum = vec4f();
  for (var texel = 0u; texel < PROBE_TEXELS; texel++) {
    sum += max(texels[texel].a, 0.0) * vec4f(texels[texel].rgb, 1.0);
  }
  return sum.rgb / sum.a;
}

// Two bands blur a cosine, so they are scaled to be exact at the probe's own normal.
fn storeChannel(index: u32, channel: u32, normal: vec3f, exact: f32) -> f32 {
  var mean = 0.0;
  var terms = mat2x4f();
  for (var texel = 0u; texel < PROBE_TEXELS; texel++) {
    let radiance = select(texels[texel][channel], exact, texels[texel].a < 0.0);
    mean += radiance;
    terms += radiance * texelTerms[texel];
  }
  let first = terms[0] * COSINE_CONVOLUTION[0] / max(mean, 1e-30);
  let second = terms[1] * COSINE_CONVOLUTION[1] / max(mean, 1e-30);
  harmonics[index * HARMONIC_ROWS + channel] = vec4u(packHalves(first), packHalves(second));
  let atNormal = higherHarmonicsOf(normal);
  return exact / max(1.0 + dot(first, atNormal[0]) + dot(second, atNormal[1]), 0.25);
}

var<workgroup> firstTerms: array<f32, 3>;

@compute @workgroup_size(PROBE_TEXELS)
fn filterProbes(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  const LEAST_WEIGHT = 0.02;
  let index = probeOfWorkgroup(workgroup);
  let probe = probeAt(index);
  if probe.isPlaced == 0u {
    return;
  }
  let direction = directionInTexel(lane, PROBE_SIDE, vec2f(0.5));
  let filtered = filteredTexel(views[0], index, probe, lane, direction);
  let isKnown = filtered.a > LEAST_WEIGHT;
  texels[lane] = vec4f(filtered.rgb, select(-1.0, texelCosine(direction, probe.normal), isKnown));
  texelTerms[lane] = higherHarmonicsOf(direction);
  workgroupBarrier();
  // What lies under the surface is unknown, and is taken to be like the rest.
  let exact = lightAtNormal();
  probeLight[index * PROBE_TEXELS + lane] = packRadiance(select(exact, filtered.rgb, isKnown));
  if lane < 3u {
    firstTerms[lane] = storeChannel(index, lane, probe.normal, exact[lane]);
  }
  workgroupBarrier();
  if lane == 0u {
    harmonics[index * HARMONIC_ROWS + 3u] = bitcast<vec4u>(vec4f(firstTerms[0], firstTerms[1], firstTerms[2], 0.0));
  }
}
`;
