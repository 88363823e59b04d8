export const shadingWgsl = /* wgsl */ `
// A material at one point. Normals are on the viewer's side.
struct Shading {
  normal: vec3f,
  // Before normal maps. Light from below this is transmitted or blocked, never reflected.
  smoothNormal: vec3f,
  faceNormal: vec3f,
  isFront: bool,

  baseColor: vec3f,
  opacity: f32,
  metallic: f32,
  roughness: f32,
  // Scales the dielectric's reflection, which head on is dielectricReflectance.
  specular: f32,
  dielectricReflectance: vec3f,
  occlusion: f32,
  emission: vec3f,
  isUnlit: bool,

  transmission: f32,
  // The boundary of a volume, which refracts; otherwise a thin wall, which does not.
  isSolid: bool,
  // The far side's index of refraction over that of the viewer's side.
  relativeIor: f32,
  // In world units, for renderers that cannot follow a ray through the volume.
  thickness: f32,
  // Per world unit.
  absorption: vec3f,

  clearcoat: f32,
  clearcoatRoughness: f32,
  clearcoatNormal: vec3f,
  sheenColor: vec3f,
  sheenRoughness: f32,
  iridescence: f32,
  iridescenceIor: f32,
  // In nanometres.
  iridescenceThickness: f32,
  anisotropy: f32,
  // Along which the surface is rougher.
  anisotropyAxis: vec3f,
}

// Beer and Lambert.
fn transmittanceOver(absorption: vec3f, distance: f32) -> vec3f {
  return exp(-absorption * distance);
}

// Duff et al., "Building an Orthonormal Basis, Revisited", 2017. The normal is the last column.
fn tangentsAround(normal: vec3f) -> mat3x3f {
  let side = signNotZero(normal.z);
  let scale = -1.0 / (side + normal.z);
  let mixed = normal.x * normal.y * scale;
  return mat3x3f(
    vec3f(1.0 + side * normal.x * normal.x * scale, side * mixed, -side * normal.x),
    vec3f(mixed, side + normal.y * normal.y * scale, -normal.y),
    normal);
}

// The part of a vector that lies across a unit normal.
fn acrossNormal(vector: vec3f, normal: vec3f) -> vec3f {
  return vector - normal * dot(normal, vector);
}
`;
