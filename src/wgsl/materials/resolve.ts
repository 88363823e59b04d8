/** Turns the visibility buffer into a G-buffer: one thread a pixel, whatever its material. */
export const resolveMaterialsWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn resolveMaterials(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let winner = seamlessWinnerAt(view, vec2i(pixel));
  if winner.key == 0u {
    storeMiss(pixel);
    return;
  }

  let item = unpackItem(visible[visibleIndexOf(winner.payload)]);
  let triangle = triangleOf(winner.payload);
  let placement = placementAt(item.placement);
  let surface = surfaceAt(placement.surface);
  let cluster = openCluster(item.record);
  let sample = sampleAtPixel(view, vec2f(pixel) + 0.5, placement, cluster, triangle);
  let shading = evaluateMaterial(materialAt(surface.material), sample);

  let geometry = PixelGeometry(distanceTo(view, sample.position), sample.faceNormal);
  let ids = PixelIds(primitiveIdOf(placement, cluster, triangle), surface.objectId, placement.instanceId, item.placement);
  storePixel(pixel, shading, geometry, ids, displacementOnTriangle(item.placement, cluster, sample.corners, sample.weights));
  storeLobes(pixel, shading);
}
`;
