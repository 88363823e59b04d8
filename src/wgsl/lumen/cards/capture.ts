/** Evaluates the materials of the rasterised cards: a workgroup a card, and a thread a texel. */
export const captureCardsWgsl = /* wgsl */ `
// In texels: what rounding may move a texel by.
const LEAST_CLEARANCE = 0.01;
// Rough surfaces reflect about as much towards this slant as they do on average.
const MEAN_COSINE = 0.6;

// All that it reflects, diffusely or not.
fn totalAlbedoOf(shading: Shading) -> vec3f {
  let toView = tangentsAround(shading.normal) * vec3f(sqrt(1.0 - MEAN_COSINE * MEAN_COSINE), 0.0, MEAN_COSINE);
  return albedoOf(lobesOf(shading, toView));
}

// How far the drawn triangle may be from the true surface. A sphere's lies inside it.
fn errorOfCapture(sample: SurfaceSample, isSphere: bool) -> f32 {
  let record = sample.site.cluster.record;
  return sample.scale * select(record.error * record.step, 1.0 - length(sample.site.meshPosition), isSphere);
}

// A texel that stays on its surface keeps its light and its links.
fn captureTexel(view: View, pixel: vec2u, payload: u32, old: CardTexel, texelSize: f32) -> CardTexel {
  let item = unpackItem(visible[visibleIndexOf(payload)]);
  let placement = placementAt(item.placement);
  let surface = surfaceAt(placement.surface);
  let material = materialAt(surface.material);
  let sample = sampleAtPixel(view, vec2f(pixel) + 0.5, placement, openCluster(item.record), triangleOf(payload));
  let shading = evaluateMaterial(material, sample);
  let axes = mat3x3f(normalize(view.imagePerX), normalize(view.imagePerY), -view.forward);
  let emits = sample.isFront || material.isSingleSided == 0u;
  let clearance = max(errorOfCapture(sample, surface.isSphere != 0u), 0.0) / texelSize + LEAST_CLEARANCE;

  var texel = old;
  texel.height = packHeight((view.pixelFromWorld * vec4f(sample.position, 1.0)).z);
  texel.normal = packCardNormal(sample.faceNormal * axes);
  texel.links = select(old.links, OPEN_LINKS, isBlank(old));
  texel.albedo = packAlbedo(select(totalAlbedoOf(shading), vec3f(), shading.isUnlit));
  texel.clearance = u32(min(ceil(clearance / CLEARANCE_STEP), 255.0));
  texel.emission = packRadiance(shading.emission * f32(emits) + select(vec3f(), shading.baseColor, shading.isUnlit));
  return texel;
}

@compute @workgroup_size(CARD_SIDE, CARD_SIDE)
fn captureCards(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_id) thread: vec3u, @builtin(local_invocation_index) index: u32) {
  let isWanted = workgroup.x < patchCount();
  let view = views[workgroup.x];
  let card = select(0u, tagOfPatch(view), isWanted);
  var state = loadCardState(stateAddress(card));
  storageBarrier();
  if !isWanted {
    return;
  }
  let winner = pixels[workgroup.x * CARD_TEXELS + index];
  var texel: CardTexel;
  if winner.key != 0u {
    if state.isNew == 0u {
      texel = loadCardTexel(texelAddress(card, index));
    }
    texel = captureTexel(view, thread.xy, winner.payload, texel, length(view.imagePerX) / state.proportions.x);
  }
  storeCardTexel(texelAddress(card, index), texel);
  if index == 0u {
    let owner = loadCardKey(keyAddress(card)).owner;
    state.hasMaps = u32(HAS_MAPS && materialAt(surfaceAt(placementAt(owner).surface).material).mapCount > 0u);
    state.lacksPages = u32(settings.firstViewCounter != 0u && counter(settings.firstViewCounter + workgroup.x) != 0u);
    storeCardState(stateAddress(card), state);
  }
}
`;
