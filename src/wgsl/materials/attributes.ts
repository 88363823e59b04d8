/** Reads the attributes that need no cluster: those of instances and spheres. Needs `HAS_ATTRIBUTES`. */
export const placementAttributesWgsl = /* wgsl */ `
fn unsetAttribute(name: u32) -> vec4f {
  return select(vec4f(0.0, 0.0, 0.0, 1.0), vec4f(1.0), name == ATTRIBUTE_COLOR);
}

fn instanceAttribute(placement: Placement, name: u32) -> vec4f {
  if !HAS_ATTRIBUTES || (placement.attributeMask & (1u << name)) == 0u {
    return unsetAttribute(name);
  }
  return bitcast<vec4f>(tables[placement.attributeRow + countOneBits(extractBits(placement.attributeMask, 0u, name))]);
}

// Where a placement's geometry has an attribute.
fn fieldOf(placement: Placement, name: u32) -> Field {
  if HAS_ATTRIBUTES {
    let fields = surfaceAt(placement.surface).fields;
    if fields != 0u {
      return loadField(fields + name * FIELD_WORDS);
    }
  }
  return Field(FIELD_BUILT, 0u, 0u, 0u);
}

// \`place\` is a primitive, or for vertex and face-varying fields a corner of one.
fn fieldValue(field: Field, place: u32) -> vec4f {
  var element = select(place, 0u, field.scope == FIELD_CONSTANT);
  if field.scope == FIELD_VERTEX {
    element = sceneWord(field.corners + place);
  }
  var value = vec4f(0.0, 0.0, 0.0, 1.0);
  for (var component = 0u; component < field.size; component++) {
    value[component] = bitcast<f32>(sceneWord(field.values + element * field.size + component));
  }
  return value;
}

// For an analytic sphere. \`coordinates\` are its own, which stand in for an unset \`attribute0\`.
fn sphereAttribute(placement: Placement, name: u32, coordinates: vec2f) -> vec4f {
  let field = fieldOf(placement, name);
  if field.scope >= FIELD_CONSTANT {
    return fieldValue(field, placement.primitiveId);
  }
  return select(instanceAttribute(placement, name), vec4f(coordinates, 0.0, 1.0), name == ATTRIBUTE_0);
}
`;

/** Reads `color` and `attribute0` to `attribute3` from wherever has priority. */
export const attributesWgsl = /* wgsl */ `
fn fieldCorners(field: Field, placement: Placement, cluster: Cluster, triangle: u32) -> mat3x4f {
  var places = vec3u(placement.primitiveId);
  if placement.primitiveId == NO_ID && field.scope != FIELD_CONSTANT {
    let isByPrimitive = field.scope == FIELD_PRIMITIVE;
    let stream = openStream(cluster, select(STREAM_CORNERS, STREAM_PRIMITIVE_ID, isByPrimitive));
    let ids = vec4u(streamElement(stream, triangle));
    places = select(ids.xyz, ids.xxx, isByPrimitive);
  }
  var values = mat3x4f();
  for (var corner = 0u; corner < 3u; corner++) {
    values[corner] = fieldValue(field, places[corner]);
  }
  return values;
}

// A column for each corner.
fn attributeCorners(placement: Placement, cluster: Cluster, triangle: u32, name: u32) -> mat3x4f {
  let field = fieldOf(placement, name);
  if HAS_ATTRIBUTES && field.scope >= FIELD_CONSTANT {
    // Clusters that stand in for other triangles have no corners to look a field up by.
    if field.scope == FIELD_CONSTANT || placement.primitiveId != NO_ID || hasStream(cluster, STREAM_CORNERS) {
      return fieldCorners(field, placement, cluster, triangle);
    }
  }
  let isColor = name == ATTRIBUTE_COLOR;
  let stream = select(STREAM_UV0 + name, STREAM_COLOR, isColor);
  let constant = instanceAttribute(placement, name);
  var values = mat3x4f(constant, constant, constant);
  if field.scope != FIELD_NONE && (isColor || name <= ATTRIBUTE_1) && hasStream(cluster, stream) {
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
