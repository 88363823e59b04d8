/** Shades one of a pixel's layers. */
export const veilsWgsl = /* wgsl */ `
struct Layer {
  shading: Shading,
  position: vec3f,
  geometry: PixelGeometry,
  ids: PixelIds,
  motion: vec3f,
}

// What a layer adds, and what it lets through from behind.
struct Veil {
  light: vec3f,
  through: vec3f,
}

fn payloadAt(pixel: vec2u, index: u32) -> u32 {
  return textureLoad(layerPayloads, pixel, index, 0).x;
}

fn layerAt(view: View, pixel: vec2u, index: u32) -> Layer {
  let payload = payloadAt(pixel, index);
  let item = unpackItem(visible[visibleIndexOf(payload)]);
  let placement = placementAt(item.placement);
  let surface = surfaceAt(placement.surface);
  let cluster = openCluster(item.record);
  let sample = sampleAtPixel(view, vec2f(pixel) + 0.5, placement, cluster, triangleOf(payload));
  var shading = evaluateMaterial(materialAt(surface.material), sample);
  // The true ray inside a solid is the refracted one, so it leaves as this one would enter.
  if shading.isSolid && !shading.isFront {
    shading.relativeIor = 1.0 / shading.relativeIor;
  }
  let primitiveId = primitiveIdOf(placement, cluster, triangleOf(payload));
  return Layer(
    shading,
    sample.position,
    PixelGeometry(distanceTo(view, sample.position), sample.faceNormal),
    PixelIds(primitiveId, surface.objectId, placement.instanceId, item.placement),
    displacementOnTriangle(item.placement, cluster, sample.corners, sample.weights));
}

// What comes from behind is fogged all the way already, so only the rest takes fog here.
fn veilOf(view: View, pixel: vec2u, layer: Layer, toView: vec3f) -> Veil {
  let shading = layer.shading;
  var through = vec3f(1.0 - shading.opacity);
  if HAS_TRANSMISSION && !shading.isUnlit {
    through += shading.opacity * lobesOf(shading, toView).transmitted;
  }
  let lit = shading.opacity * shadeLayer(view, pixel, shading, layer.position, toView);
  let fog = fogTo(view, pixel, layer.geometry.distance);
  return Veil(mix(fog.rgb * (1.0 - through), lit, fogTransmittance(fog, layer.geometry.distance)), through);
}

// Several such layers, one behind another: a geometric series.
fn repeated(veil: Veil, count: u32) -> Veil {
  let through = pow(clamp(veil.through, vec3f(1e-30), vec3f(1.0)), vec3f(f32(count)));
  let stopped = 1.0 - veil.through;
  return Veil(veil.light * select((1.0 - through) / stopped, vec3f(f32(count)), stopped < vec3f(1e-4)), through);
}

// The fragments that had no room are taken to be like the last that had.
fn withExcess(veil: Veil, stack: Stack, index: u32) -> Veil {
  if index + 1u == stack.layerCount && stack.excessCount > 0u {
    return repeated(veil, 1u + stack.excessCount);
  }
  return veil;
}

fn over(front: Veil, back: Veil) -> Veil {
  return Veil(front.light + front.through * back.light, front.through * back.through);
}
`;
