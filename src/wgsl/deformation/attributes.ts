/** Reads `color` and `attribute0` to `attribute3` from wherever has priority. Needs `HAS_ATTRIBUTES`. */
export const attributesWgsl = /* wgsl */ `
fn unsetAttribute(name: u32) -> vec4f {
  return select(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(1.0), name == ATTRIBUTE_COLOR);
}

// For an analytic sphere. \`coordinates\` are its own, which stand in for an unset \`attribute0\`.
fn sphereAttribute(placement: Placement, name: u32, coordinates: vec2f) -> vec4f {
  let root = unpack4x8unorm(placement.color);
  let own = select(unsetAttribute(name), vec4f(coordinates, 0.0, 1.0), name == ATTRIBUTE_0);
  return select(own, root * root, name == ATTRIBUTE_COLOR);
}

// A column for each corner.
fn attributeCorners(placement: Placement, cluster: Cluster, triangle: u32, name: u32) -> mat3x4f {
  let isColor = name == ATTRIBUTE_COLOR;
  let stream = select(STREAM_UV0 + name, STREAM_COLOR, isColor);
  let constant = sphereAttribute(placement, name, vec2f());
  var values = mat3x4f(constant, constant, constant);
  if (isColor || name <= ATTRIBUTE_1) && hasStream(cluster, stream) {
    let opened = openStream(cluster, stream);
    let corners = cornersOf(cluster, triangle);
    for (var corner = 0u; corner < 3u; corner++) {
      // Colours are stored as square roots.
      let value = streamValue(opened, corners[corner]);
      values[corner] = select(vec4f(value.xy, 0.0, 1.0), value * value, isColor);
    }
  }
  return values;
}

fn attributeAt(placement: Placement, cluster: Cluster, triangle: u32, weights: vec3f, name: u32) -> vec4f {
  return attributeCorners(placement, cluster, triangle, name) * weights;
}
`;
