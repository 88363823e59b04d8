/** Evaluates a material at a point. */
export const materialWgsl = /* wgsl */ `
// A material under its maps, which multiply its factors and give these directions.
struct MappedMaterial {
  factors: Material,
  occlusion: f32,
  normal: vec3f,
  clearcoatNormal: vec3f,
  // From the film's least thickness to its greatest.
  filmShare: f32,
}

// Tangent, bitangent and normal. Without tangents in the mesh, they follow the coordinates.
fn tangentFrame(sample: SurfaceSample, coordinates: Varying) -> mat3x3f {
  let first = coordinates.slopes[0];
  let second = coordinates.slopes[1];
  let orientation = signNotZero(first.x * second.y - first.y * second.x);
  var along = sample.slopes * vec2f(second.y, -first.y) * orientation;
  // In glTF, a normal map's up is towards smaller v.
  let up = sample.slopes * vec2f(second.x, -first.x) * orientation;
  var handedness = signNotZero(dot(cross(sample.normal, normalizeOr(along, vec3f())), up));
  if sample.tangent.w != 0.0 {
    along = sample.tangent.xyz;
    handedness = sample.tangent.w;
  }
  let tangent = normalizeOr(acrossNormal(along, sample.normal), vec3f());
  return mat3x3f(tangent, cross(sample.normal, tangent) * handedness, sample.normal);
}

fn applyNormalMap(mapped: ptr<function, MappedMaterial>, map: Map, value: vec3f, frame: mat3x3f) {
  let isClearcoat = map.role == MAP_CLEARCOAT_NORMAL;
  let local = select(value, 2.0 * value - 1.0, map.isPacked != 0u);
  let scale = select(mapped.factors.normalScale, mapped.factors.clearcoatNormalScale, isClearcoat);
  let normal = normalizeOr(frame * vec3f(local.xy * scale, local.z), frame[2]);
  mapped.normal = select(normal, mapped.normal, isClearcoat);
  mapped.clearcoatNormal = select(mapped.clearcoatNormal, normal, isClearcoat);
}

// Red and green turn the direction, and blue scales the strength.
fn applyAnisotropyMap(mapped: ptr<function, MappedMaterial>, value: vec3f) {
  let factors = &mapped.factors;
  let turn = 2.0 * value.rg - 1.0;
  factors.anisotropyDirection = mat2x2f(turn, vec2f(-turn.y, turn.x)) * factors.anisotropyDirection;
  factors.anisotropyStrength *= value.b;
}

fn applyMap(mapped: ptr<function, MappedMaterial>, map: Map, value: vec4f) {
  let factors = &mapped.factors;
  let scalar = value[map.channel];
  switch map.role {
    case MAP_BASE_COLOR: { factors.baseColor *= value; }
    case MAP_OPACITY: { factors.baseColor.a *= scalar; }
    case MAP_METALLIC: { factors.metallic *= scalar; }
    case MAP_ROUGHNESS: { factors.roughness *= scalar; }
    case MAP_METALLIC_ROUGHNESS: {
      factors.metallic *= value.b;
      factors.roughness *= value.g;
    }
    case MAP_EMISSIVE: { factors.emissive *= value.rgb; }
    case MAP_OCCLUSION: { mapped.occlusion *= mix(1.0, scalar, factors.occlusionStrength); }
    case MAP_SPECULAR: { factors.specular *= scalar; }
    case MAP_SPECULAR_COLOR: { factors.specularColor *= value.rgb; }
    case MAP_TRANSMISSION: { factors.transmission *= scalar; }
    case MAP_THICKNESS: { factors.thickness *= scalar; }
    case MAP_CLEARCOAT: { factors.clearcoat *= scalar; }
    case MAP_CLEARCOAT_ROUGHNESS: { factors.clearcoatRoughness *= scalar; }
    case MAP_SHEEN_COLOR: { factors.sheenColor *= value.rgb; }
    case MAP_SHEEN_ROUGHNESS: { factors.sheenRoughness *= scalar; }
    case MAP_IRIDESCENCE: { factors.iridescence *= scalar; }
    case MAP_IRIDESCENCE_THICKNESS: { factors.iridescenceThickness *= scalar; }
    case MAP_FILM_SHARE: { mapped.filmShare = scalar; }
    case MAP_ANISOTROPY_STRENGTH: { factors.anisotropyStrength *= scalar; }
    default: { applyAnisotropyMap(mapped, value.rgb); }
  }
}

fn applyMaps(material: Material, sample: SurfaceSample) -> MappedMaterial {
  var mapped = MappedMaterial(material, 1.0, sample.normal, sample.normal, 1.0);
  if !HAS_MAPS {
    return mapped;
  }
  for (var index = 0u; index < material.mapCount; index++) {
    let map = mapOf(material, index);
    let input = mapInput(map, sample);
    let value = mapValue(map, input, sample);
    if map.role == MAP_NORMAL || map.role == MAP_CLEARCOAT_NORMAL {
      applyNormalMap(&mapped, map, value.xyz, tangentFrame(sample, input));
    } else {
      applyMap(&mapped, map, value);
    }
  }
  return mapped;
}

fn setVolume(shading: ptr<function, Shading>, factors: Material, sample: SurfaceSample) {
  shading.transmission = saturate(factors.transmission);
  shading.isSolid = factors.isSolid != 0u;
  shading.relativeIor = select(factors.ior, 1.0 / factors.ior, shading.isSolid && !sample.isFront);
  shading.thickness = max(factors.thickness, 0.0) * sample.scale;
  shading.absorption = factors.absorption;
}

fn setFinishes(shading: ptr<function, Shading>, mapped: MappedMaterial, sample: SurfaceSample) {
  let factors = mapped.factors;
  let isOutside = !shading.isSolid || sample.isFront;
  if HAS_CLEARCOAT && isOutside {
    shading.clearcoat = saturate(factors.clearcoat);
    shading.clearcoatRoughness = saturate(factors.clearcoatRoughness);
  }
  if HAS_SHEEN && isOutside {
    shading.sheenColor = saturate(factors.sheenColor);
    shading.sheenRoughness = saturate(factors.sheenRoughness);
  }
  if HAS_IRIDESCENCE && isOutside {
    shading.iridescence = saturate(factors.iridescence);
    shading.iridescenceIor = factors.iridescenceIor;
    shading.iridescenceThickness = max(mix(factors.iridescenceThicknessMinimum, factors.iridescenceThickness, mapped.filmShare), 0.0);
  }
  if HAS_ANISOTROPY && factors.anisotropyStrength > 0.0 {
    let axis = tangentFrame(sample, sample.uv0) * vec3f(factors.anisotropyDirection, 0.0);
    shading.anisotropy = saturate(factors.anisotropyStrength);
    shading.anisotropyAxis = normalizeOr(axis, tangentsAround(shading.normal)[0]);
  }
}

fn evaluateMaterial(material: Material, sample: SurfaceSample) -> Shading {
  let mapped = applyMaps(material, sample);
  let factors = mapped.factors;
  let color = factors.baseColor * tintOf(material, sample);
  // Both sides shade alike, also where a mesh's winding disagrees with its normals.
  let side = signNotZero(dot(sample.normal, sample.faceNormal));

  var shading: Shading;
  shading.normal = mapped.normal * side;
  shading.clearcoatNormal = mapped.clearcoatNormal * side;
  shading.smoothNormal = sample.normal * side;
  shading.faceNormal = sample.faceNormal;
  shading.isFront = sample.isFront;
  shading.baseColor = max(color.rgb, vec3f());
  shading.opacity = opacityFromAlpha(material, color.a);
  shading.metallic = saturate(factors.metallic);
  shading.roughness = saturate(factors.roughness);
  shading.specular = saturate(factors.specular);
  shading.dielectricReflectance = saturate(reflectanceOfIor(factors.ior) * factors.specularColor);
  shading.occlusion = saturate(mapped.occlusion);
  shading.isUnlit = HAS_UNLIT && factors.isUnlit != 0u;
  shading.emission = select(vec3f(), max(factors.emissive, vec3f()), HAS_EMISSION);
  if HAS_TRANSMISSION {
    setVolume(&shading, factors, sample);
  }
  setFinishes(&shading, mapped, sample);
  return shading;
}
`;
