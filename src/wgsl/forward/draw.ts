/** A placement's index with one flag. It is never 0, which stands for an empty pixel. */
export const tagWgsl = /* wgsl */ `
fn packTag(placement: u32, flag: bool) -> u32 {
  return ((placement + 1u) << 1u) | u32(flag);
}

fn placementOfTag(tag: u32) -> u32 {
  return (tag >> 1u) - 1u;
}

fn flagOfTag(tag: u32) -> bool {
  return (tag & 1u) != 0u;
}
`;

/**
 * Draws which triangle each pixel shows, and shades nothing. WebGPU has no primitive index without
 * an optional feature, and a vertex for each triangle would be transformed twice as often. So a
 * fragment names its leading vertex, and `findTriangle` picks among the few triangles that it leads.
 */
export const drawWgsl = /* wgsl */ `
struct Corner {
  @builtin(position) position: vec4f,
  // The tag, flagged if the placement is mirrored; and the cluster with the first triangle led.
  @location(0) @interpolate(flat, first) origin: vec2u,
}

@vertex
fn placeCorner(
  @location(0) position: vec3f,
  @location(1) lead: u32,
  @location(2) perX: vec4f,
  @location(3) perY: vec4f,
  @location(4) perZ: vec4f,
  @location(5) atOrigin: vec4f,
  @location(6) tag: u32
) -> Corner {
  return Corner(mat4x4f(perX, perY, perZ, atOrigin) * vec4f(position, 1.0), vec2u(tag, lead));
}

// The tag is now flagged if the triangle winds counter-clockwise on the screen.
@fragment
fn writeFragment(corner: Corner, @builtin(front_facing) isCounterclockwise: bool) -> @location(0) vec2u {
  let fragment = vec2u(packTag(placementOfTag(corner.origin.x), isCounterclockwise), corner.origin.y);
  if DISCARDS && !keepsFragment(corner.position.xy, fragment, isCounterclockwise != flagOfTag(corner.origin.x)) {
    discard;
  }
  return fragment;
}
`;

export const keepFrontWgsl = /* wgsl */ `
fn keepsFragment(pixel: vec2f, fragment: vec2u, isFront: bool) -> bool {
  return isFront;
}
`;

export const keepUncutWgsl = /* wgsl */ `
fn keepsFragment(pixel: vec2f, fragment: vec2u, isFront: bool) -> bool {
  let view = views[0];
  let placement = placementAt(placementOfTag(fragment.x));
  let material = materialAt(surfaceAt(placement.surface).material);
  if material.isSingleSided != 0u && !isFront {
    return false;
  }
  let cluster = openCluster(cutClusters[visibleIndexOf(fragment.y)].record);
  let triangle = findTriangle(view, pixel, placement, cluster, fragment);
  return opacityOf(material, sampleAtPixel(view, pixel, placement, cluster, triangle)) > 0.0;
}
`;
