/** Shades each pixel's layers from front to back, over the opaque picture. */
export const composeWgsl = /* wgsl */ `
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

fn layerAt(view: View, pixel: vec2u, index: u32) -> Layer {
  let payload = textureLoad(layerPayloads, pixel, index, 0).x;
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

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn compose(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  let center = vec2f(pixel) + 0.5;
  let stack = stackAt(view, center);
  if any(pixel >= view.size) || stack.layerCount == 0u {
    return;
  }

  let direction = normalize(rayThrough(view, center).direction);
  var passage: Passage;
  var front: Layer;
  var frontDrift: vec2f;
  var isTrackable = true;
  var sum = Veil(vec3f(), vec3f(1.0));
  for (var index = 0u; index < stack.layerCount && maxComponent(sum.through) > 0.0; index++) {
    let layer = layerAt(view, pixel, index);
    let distance = layer.geometry.distance;
    let drift = reproject(view, pixel, distance, layer.motion).offset;
    if index == 0u {
      front = layer;
      frontDrift = drift;
      passage.direction = direction;
      passage.distance = select(stack.distance, BACKGROUND_REMOVE * distance, stack.distance == 0.0);
    }
    isTrackable &= !isNoticeable(sum.through) || !driftsApart(frontDrift, drift);
    if HAS_TRANSMISSION && layer.shading.transmission > 0.0 {
      sum.through *= crossLayer(&passage, layer.shading, distance);
    }
    var veil = veilOf(view, pixel, layer, -direction);
    // The fragments that had no room are taken to be like the last that had.
    if index + 1u == stack.layerCount && stack.excessCount > 0u {
      veil = repeated(veil, 1u + stack.excessCount);
    }
    sum = Veil(sum.light + sum.through * veil.light, sum.through * veil.through);
  }

  var behind = textureLoad(backdrop, pixel, 0);
  var seenAt = center;
  if HAS_TRANSMISSION {
    sum.through *= endPassage(&passage, stack.distance != 0.0 && stack.excessCount == 0u);
    let end = whereRayEnds(view, center, passage);
    seenAt = end.position;
    if end.escapes {
      behind = seenOnEscaping(view, passage);
    } else {
      behind = blurredBackdropAt(view, seenAt, passage);
    }
  }
  let alpha = 1.0 - saturate(dot(sum.through, vec3f(1.0 / 3.0))) * (1.0 - behind.a);
  let color = vec4f(sum.light + sum.through * behind.rgb, alpha);
  textureStore(radiance, pixel, seenPast(view, pixel, front.geometry.distance, color));

  isTrackable &= !isNoticeable(sum.through) || backdropKeepsPace(view, seenAt, frontDrift);
  let motion = select(untrackableMotion(view, front.geometry.distance), front.motion, isTrackable);
  storePixel(pixel, front.shading, front.geometry, front.ids, motion);
}
`;
