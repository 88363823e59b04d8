/** Shades each pixel's layers from front to back, over its films and the opaque picture. */
export const composeWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn compose(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  let center = vec2f(pixel) + 0.5;
  let stack = stackAt(view, center);
  if any(pixel >= view.size) || stack.layerCount == 0u {
    return;
  }

  let direction = directionThrough(view, pixel);
  let filmCount = filmsAt(view, center).count;
  var passage: Passage;
  var front: Layer;
  var frontDrift: vec2f;
  var isTrackable = true;
  var sum = Veil(vec3f(), vec3f(1.0));
  for (var index = 0u; index < max(stack.layerCount - filmCount, 1u) && maxComponent(sum.through) > 0.0; index++) {
    let layer = layerAt(view, pixel, index);
    let distance = layer.geometry.distance;
    let drift = reproject(view, pixel, distance, layer.motion).offset;
    if index == 0u {
      front = layer;
      frontDrift = drift;
      passage.direction = direction;
      passage.distance = select(stack.distance, BACKGROUND_REMOVE * distance, stack.distance == 0.0);
      passage.reachesBackdrop = stack.distance != 0.0 && stack.excessCount == 0u;
    }
    if filmCount == stack.layerCount {
      break;
    }
    isTrackable &= !isNoticeable(sum.through) || !driftsApart(frontDrift, drift);
    if HAS_TRANSMISSION && layer.shading.transmission > 0.0 {
      sum.through *= crossLayer(&passage, layer.shading, distance);
    }
    var veil = withExcess(veilOf(view, pixel, layer, -direction), stack, index);
    if HAS_TRANSMISSION {
      veil.light *= transmittanceInto(passage, distance);
    }
    sum = over(sum, veil);
  }

  var behind = textureLoad(backdrop, pixel, PICTURE_OPAQUE, 0);
  var seenAt = center;
  if HAS_TRANSMISSION {
    let inLastSolid = passage;
    let transmittance = endPassage(&passage);
    let end = whereRayEnds(view, center, passage, PICTURE_OPAQUE);
    seenAt = end.position;
    if end.escapes {
      behind = seenOnEscaping(view, passage);
    } else {
      behind = blurredAt(PICTURE_OPAQUE, seenAt, blurLevelOf(view, passage.variance, passage.distance));
    }
    if HAS_FILMS {
      let films = filmsAlong(view, center, passage, end);
      isTrackable &= !isNoticeable(sum.through * films.coverage) || !driftsApart(frontDrift, films.drift);
      sum = over(sum, Veil(films.light * transmittanceInto(inLastSolid, films.distance), vec3f(1.0 - films.coverage)));
    }
    sum.through *= transmittance;
  }
  let alpha = 1.0 - saturate(dot(sum.through, vec3f(1.0 / 3.0))) * (1.0 - behind.a);
  let color = vec4f(sum.light + sum.through * behind.rgb, alpha);
  textureStore(radiance, pixel, seenPast(view, pixel, front.geometry.distance, color));

  isTrackable &= !isNoticeable(sum.through) || backdropKeepsPace(view, seenAt, frontDrift);
  let motion = select(untrackableMotion(view, front.geometry.distance), front.motion, isTrackable);
  storePixel(pixel, front.shading, front.geometry, front.ids, motion);
}
`;
