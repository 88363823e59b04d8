/** What each opaque pixel reflected in the frame before: its distance, and a packed radiance. */
export const lastLightWgsl = /* wgsl */ `
// In pixel widths, for a surface that faces the camera.
const HISTORY_TOLERANCE = 3.0;
// Of a cosine, for the rounding of normals at a silhouette.
const FACING_SLACK = 0.02;

// How far a distance in the frame before may be from that which is expected of a pixel's surface.
// One that faced away then has none, however thin the wall whose other side was seen.
fn historyToleranceOf(view: View, pixel: vec2u, geometry: PixelGeometry) -> f32 {
  let slant = abs(dot(geometry.faceNormal, directionThrough(view, pixel)));
  let lastSight = select(view.previousForward, positionSeenAt(view, pixel, geometry.distance) - view.previousOrigin, view.perspective != 0.0);
  if illumination.isCut != 0u || dot(geometry.faceNormal, lastSight) > FACING_SLACK * length(lastSight) {
    return 0.0;
  }
  return HISTORY_TOLERANCE * pixelWidthAt(view, geometry.distance) / max(slant, 0.05) + 1e-3 * geometry.distance;
}

fn showedSameSurface(texel: vec2u, before: Reprojection, tolerance: f32) -> bool {
  return texel.x != 0u && abs(bitcast<f32>(texel.x) - before.distance) < tolerance;
}
`;
