// A pixel's films are the blended layers behind its last transmissive one. Where a world has both
// kinds, they get a picture of their own, which glass bends and blurs as it does the opaque one.

/** Two pictures hold them: their light with their coverage, and what this packs. */
export const filmsWgsl = /* wgsl */ `
const HAS_FILMS = HAS_TRANSMISSION && HAS_BLENDING;

struct Films {
  light: vec3f,
  coverage: f32,
  // Their harmonic mean, by what each covers; 0 for none.
  distance: f32,
  // Their way across the screen, in pixels.
  drift: vec2f,
  count: u32,
}

// Only the first number means anything once it is blurred.
fn packFilmPlace(coveredNearness: f32, drift: vec2f, count: u32) -> vec4f {
  return vec4f(coveredNearness, drift, f32(count));
}

fn unpackFilms(color: vec4f, place: vec4f) -> Films {
  return Films(color.rgb, color.a, select(0.0, color.a / place.x, place.x > 0.0), place.yz, u32(place.w));
}
`;

export const shadeFilmsWgsl = /* wgsl */ `
// No surface in front keeps pace with this.
const DISPARATE_DRIFT = vec2f(1e9);

fn isTransmissiveAt(pixel: vec2u, index: u32) -> bool {
  let placement = placementAt(unpackItem(visible[visibleIndexOf(payloadAt(pixel, index))]).placement);
  return materialAt(surfaceAt(placement.surface).material).isTransmissive != 0u;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn shadeFilms(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let stack = unpackStack(textureLoad(stacks, pixel, 0));
  var first = stack.layerCount;
  while first > 0u && !isTransmissiveAt(pixel, first - 1u) {
    first--;
  }

  let toView = -directionThrough(view, pixel);
  var sum = Veil(vec3f(), vec3f(1.0));
  var coveredNearness = 0.0;
  var drift: vec2f;
  for (var index = first; index < stack.layerCount && sum.through.x > 0.0; index++) {
    let layer = layerAt(view, pixel, index);
    let ownDrift = reproject(view, pixel, layer.geometry.distance, layer.motion).offset;
    if index == first {
      drift = ownDrift;
    } else if isNoticeable(sum.through) && driftsApart(drift, ownDrift) {
      drift = DISPARATE_DRIFT;
    }
    let veil = withExcess(veilOf(view, pixel, layer, toView), stack, index);
    coveredNearness += sum.through.x * (1.0 - veil.through.x) / layer.geometry.distance;
    sum = over(sum, veil);
  }
  textureStore(backdrop, pixel, PICTURE_FILM_COLOR, vec4f(sum.light, 1.0 - sum.through.x));
  textureStore(backdrop, pixel, PICTURE_FILM_PLACE, packFilmPlace(coveredNearness, drift, stack.layerCount - first));
}
`;

/** Needs the lookups. */
export const filmsAlongWgsl = /* wgsl */ `
fn filmsAt(view: View, position: vec2f) -> Films {
  if !HAS_FILMS {
    return Films();
  }
  let pixel = clampToSize(vec2i(position), view.size);
  return unpackFilms(textureLoad(backdrop, pixel, PICTURE_FILM_COLOR, 0), textureLoad(backdrop, pixel, PICTURE_FILM_PLACE, 0));
}

// What a ray meets of them after its passage, and before \`opaque\`.
fn filmsAlong(view: View, center: vec2f, passage: Passage, opaque: RayEnd) -> Films {
  let isBent = passage.lastBend != 0.0;
  if !isBent && passage.scatter == 0.0 {
    return filmsAt(view, center);
  }
  let end = whereRayEnds(view, center, passage, PICTURE_FILM_PLACE);
  var position = select(opaque.position, end.position, end.distance != 0.0);

  // Their distance decides their blur, which reaches past their edges, so it is found in the widest.
  let widest = blurLevelOf(view, passage.variance, passage.distance);
  let distance = unpackFilms(blurredAt(PICTURE_FILM_COLOR, position, widest), blurredAt(PICTURE_FILM_PLACE, position, widest)).distance;
  if distance == 0.0 || (opaque.distance != 0.0 && opaque.distance < distance * (1.0 - SURFACE_DEPTH)) {
    return Films();
  }
  // Where films in front of the glass hide those behind it, the straight ray stands in.
  if distance < passage.firstBend {
    return filmsAt(view, center);
  }
  // A film has no body for a ray to graze, so the ray is taken at just its distance.
  if isBent {
    var nearness = passage.lastBend / distance;
    nearness *= probeAt(view, center, passage, nearness, PICTURE_FILM_PLACE).distance / distance;
    position = probeAt(view, center, passage, nearness, PICTURE_FILM_PLACE).position;
  }
  let color = blurredAt(PICTURE_FILM_COLOR, position, blurLevelOf(view, varianceAt(passage, distance), distance));
  return Films(color.rgb, color.a, distance, filmsAt(view, position).drift, 0u);
}
`;
