/** Takes the distances of a few pixels, from which the host finds the scale of what is seen. */
export const measureFocusWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn measureFocus(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = (2u * thread.xy + 1u) * textureDimensions(geometryTexture) / (2u * FOCUS_SIDE);
  distances[thread.y * FOCUS_SIDE + thread.x] = geometryAt(pixel).distance;
}
`;
