/** Turns the visibility buffer into a G-buffer: one thread a pixel, whatever its material. */
export const materialsWgsl = /* wgsl */ `
fn storePixel(pixel: vec2u, texels: PixelTexels, ids: PixelIds) {
  textureStore(materialTexture, pixel, texels.material);
  textureStore(geometryTexture, pixel, texels.geometry);
  textureStore(idTexture, pixel, packIds(ids));
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn resolveMaterials(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let winner = seamlessWinnerAt(view, vec2i(pixel));
  if winner.key == 0u {
    storePixel(pixel, PixelTexels(), PixelIds(NO_ID, NO_ID, NO_ID, NO_ID));
    return;
  }

  let item = unpackItem(visible[visibleIndexOf(winner.payload)]);
  let triangle = triangleOf(winner.payload);
  let placement = placementAt(item.placement);
  let surface = surfaceAt(placement.surface);
  let cluster = openCluster(item.record);
  let toWorld = worldFromGrid(view, placement, cluster.record.step);
  let point = intersect(view, vec2f(pixel) + 0.5, toWorld, cluster, triangle);
  let shading = evaluateMaterial(materialAt(surface.material), placement, cluster, point);

  let texels = packPixel(shading, PixelGeometry(distanceTo(view, point.position), point.faceNormal));
  let primitiveId = primitiveIdOf(placement, cluster, triangle);
  storePixel(pixel, texels, PixelIds(primitiveId, surface.objectId, placement.instanceId, item.placement));
}
`;
