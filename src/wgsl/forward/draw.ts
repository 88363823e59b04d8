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
struct DrawnInstance {
  @location(2) perX: vec4f,
  @location(3) perY: vec4f,
  @location(4) perZ: vec4f,
  @location(5) atOrigin: vec4f,
  // Flagged if the placement is mirrored.
  @location(6) tag: u32,
}

fn clipOf(instance: DrawnInstance, position: vec3f) -> vec4f {
  return mat4x4f(instance.perX, instance.perY, instance.perZ, instance.atOrigin) * vec4f(position, 1.0);
}

// The tag is now flagged if the triangle winds counter-clockwise on the screen.
@fragment
fn writeFragment(corner: Corner, @builtin(front_facing) isCounterclockwise: bool) -> @location(0) vec2u {
  let fragment = vec2u(packTag(placementOfTag(corner.origin.x), isCounterclockwise), corner.origin.y);
  let isFront = isCounterclockwise != flagOfTag(corner.origin.x);
  if !isInTriangle(corner) || (DISCARDS && !keepsFragment(corner.position.xy, fragment, isFront)) {
    discard;
  }
  return fragment;
}
`;

export const indexedCornersWgsl = /* wgsl */ `
struct Corner {
  @builtin(position) position: vec4f,
  // The tag; and the cluster with the first triangle led.
  @location(0) @interpolate(flat, first) origin: vec2u,
}

@vertex
fn placeCorner(@location(0) position: vec3f, @location(1) lead: u32, instance: DrawnInstance) -> Corner {
  return Corner(clipOf(instance, position), vec2u(instance.tag, lead));
}

fn isInTriangle(corner: Corner) -> bool {
  return true;
}
`;

/** Each corner reads its whole triangle, so that a vast one can be told. Needs `vastTriangleWgsl`. */
export const pulledCornersWgsl = /* wgsl */ `
struct Corner {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat, first) origin: vec2u,
  @location(1) @interpolate(flat, first) edge0: vec3f,
  @location(2) @interpolate(flat, first) edge1: vec3f,
  @location(3) @interpolate(flat, first) edge2: vec3f,
}

fn positionAt(index: u32) -> vec3f {
  return bitcast<vec3f>(vertices[indices[index]].xyz);
}

@vertex
fn placeCorner(@builtin(vertex_index) index: u32, instance: DrawnInstance) -> Corner {
  let view = views[0];
  let first = index - index % 3u;
  let toWorld = worldFromGrid(view, placementAt(placementOfTag(instance.tag)), 1.0);
  var points: mat3x3f;
  for (var corner = 0u; corner < 3u; corner++) {
    points[corner] = (toWorld * vec4f(positionAt(first + corner), 1.0)).xyz;
  }
  var clip = clipOf(instance, positionAt(index));
  var edges = NO_EDGES;
  if isVast(view, points) {
    let cover = coverOf(view, points, index % 3u, 1.0 / f32(1u << SUBPIXEL_BITS));
    clip = vec4f((2.0 * cover.corner.xy / vec2f(view.size) - 1.0) * vec2f(1.0, -1.0), cover.corner.z, 1.0);
    edges = cover.edges;
  }
  return Corner(offCameraPlane(clip), vec2u(instance.tag, vertices[indices[first]].w), edges[0], edges[1], edges[2]);
}

fn isInTriangle(corner: Corner) -> bool {
  return isWithinEdges(mat3x3f(corner.edge0, corner.edge1, corner.edge2), corner.position.xy);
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
