/** Needs the bindings `scene`, which says where the tables are, and `tables`. */
export const sceneWgsl = /* wgsl */ `
fn sceneWord(address: u32) -> u32 {
  return tables[address / 4u][address % 4u];
}

fn placementAt(index: u32) -> Placement {
  return loadPlacement(scene.placements + index * PLACEMENT_WORDS);
}

fn surfaceAt(index: u32) -> Surface {
  return loadSurface(scene.surfaces + index * SURFACE_WORDS);
}

fn materialAt(index: u32) -> Material {
  return loadMaterial(scene.materials + index * MATERIAL_WORDS);
}

fn lightAt(index: u32) -> Light {
  return loadLight(scene.lights + index * LIGHT_WORDS);
}

// From the space that a placement places, which starts at its mesh's grid origin or is the unit sphere's.
fn objectFromMesh(placement: Placement, inMesh: vec3f) -> vec3f {
  let surface = surfaceAt(placement.surface);
  if surface.isSphere == 0u {
    return surface.origin + inMesh;
  }
  let sphere = bitcast<vec4f>(tables[surface.spheres / 4u + placement.primitiveId]);
  return sphere.xyz + sphere.w * inMesh;
}

fn axesOf(placement: Placement) -> mat3x3f {
  return mat3x3f(placement.axisX, placement.axisY, placement.axisZ);
}

// Its axes without their common size.
fn shapeOf(placement: Placement) -> mat3x3f {
  return scaledToOne(axesOf(placement));
}

// -1 for a mirrored placement, whose triangles wind the other way; else 1.
fn handednessOf(placement: Placement) -> f32 {
  return signNotZero(determinant(shapeOf(placement)));
}

// It leaves normals of any length.
fn normalTransformOf(placement: Placement) -> mat3x3f {
  return cofactorsOf(shapeOf(placement)) * handednessOf(placement);
}

// The most that a placement lengthens anything: Gershgorin's bound, exact unless it shears.
fn largestStretchOf(placement: Placement) -> f32 {
  let axes = axesOf(placement);
  let gram = transpose(axes) * axes;
  return sqrt(maxComponent(abs(gram[0]) + abs(gram[1]) + abs(gram[2])));
}

fn worldFromGrid(view: View, placement: Placement, step: f32) -> mat4x4f {
  return mat4x4f(
    vec4f(placement.axisX * step, 0.0),
    vec4f(placement.axisY * step, 0.0),
    vec4f(placement.axisZ * step, 0.0),
    vec4f(relativeTo(view, placement.translationHigh, placement.translationLow), 1.0));
}
`;
