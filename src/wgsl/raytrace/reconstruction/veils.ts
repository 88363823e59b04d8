/**
 * A veil is a blended surface that paths stop at or pass by chance. Their first surfaces then differ, and
 * no one reflectance divides their light. So all of it is filtered as if a white metal reflected it.
 */
export const veilWgsl = /* wgsl */ `
fn veiledPath(path: PathResult, guide: Guide) -> PathResult {
  var veiled = PathResult();
  veiled.specular = path.direct + path.diffuse + path.specular;
  veiled.alpha = path.alpha;
  veiled.albedo = vec3f(1.0);
  veiled.metallic = guide.metallic;
  veiled.normal = guide.normal;
  veiled.distance = guide.distance;
  // What lies behind it slides over it as a mirror image does.
  let behind = path.distance - guide.distance;
  veiled.specularDistance = select(0.0, behind, behind > guide.slope);
  veiled.isVeiled = true;
  return veiled;
}

// A pixel's latest path, as the filters take it.
fn guidedPathAt(pixel: vec2u) -> PathResult {
  let guide = guideIn(guides, pixel);
  if guide.isVeil {
    return veiledPath(latestPathAt(pixel), guide);
  }
  return latestPathAt(pixel);
}
`;

/** Needs the G-buffer. */
export const findVeilsWgsl = /* wgsl */ `
// Paths find occlusion themselves, so the G-buffer of centre rays has this in its place.
fn opacityAt(pixel: vec2u) -> f32 {
  return unpackShading(texelsAt(pixel)).occlusion;
}

fn isHalfClear(pixel: vec2u) -> bool {
  const UNNOTICED = 1.0 / 16.0;
  return abs(opacityAt(pixel) - 0.5) < 0.5 - UNNOTICED;
}

// The soft rim of a cut-out is none, since it has too few pixels to filter.
fn isVeilAt(pixel: vec2u) -> bool {
  const LEAST_OF_NINE = 5u;
  if !isHalfClear(pixel) {
    return false;
  }
  var count = 0u;
  for (var index = 0; index < 9; index++) {
    count += u32(isHalfClear(clampToSize(vec2i(pixel) + stepAround(index, 1), views[0].size)));
  }
  return count >= LEAST_OF_NINE;
}
`;
