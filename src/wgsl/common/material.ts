/** Evaluates a material at a point. Its maps are a list, so the shader samples in one place. */
export const materialWgsl = /* wgsl */ `
// Tangent, bitangent and normal. Without tangents in the mesh, they follow the map's coordinates.
fn tangentFrame(placement: Placement, cluster: Cluster, point: SurfacePoint, normal: vec3f, at: Coordinate) -> mat3x3f {
  let orientation = signNotZero(at.perX.x * at.perY.y - at.perX.y * at.perY.x);
  var along = (point.perX * at.perY.y - point.perY * at.perX.y) * orientation;
  // In glTF, a normal map's up is towards smaller v.
  let up = (point.perX * at.perY.x - point.perY * at.perX.x) * orientation;
  var handedness = signNotZero(dot(cross(normal, normalizeOr(along, vec3f())), up));
  if hasStream(cluster, STREAM_TANGENT) {
    let values = cornerValues(cluster, STREAM_TANGENT, point.corners);
    along = shapeOf(placement) * interpolateDirection(values, point.weights.at);
    handedness = select(1.0, -1.0, values[0].z > 0.0) * handednessOf(placement);
  }
  let tangent = normalizeOr(along - normal * dot(normal, along), vec3f());
  return mat3x3f(tangent, cross(normal, tangent) * handedness, normal);
}

fn evaluateMaterial(material: Material, placement: Placement, cluster: Cluster, point: SurfacePoint) -> Shading {
  var baseColor = material.baseColor * tintAt(placement, cluster, point);
  var metallic = material.metallic;
  var roughness = material.roughness;
  var emissive = material.emissive;
  var occlusion = 1.0;
  var specular = material.specular;
  var specularColor = material.specularColor;
  let meshNormal = normalAt(placement, cluster, point);
  var normal = meshNormal;

  var coordinates = Coordinate();
  var coordinateStream = NO_ID;
  for (var index = 0u; index < material.mapCount; index++) {
    let map = loadMap(material.maps + index * MAP_WORDS);
    if coordinateStream != STREAM_UV0 + map.coordinateSet {
      coordinateStream = STREAM_UV0 + map.coordinateSet;
      coordinates = coordinateAt(cluster, point, coordinateStream);
    }
    let at = transformCoordinate(map, coordinates);
    let footprint = footprintOf(map, at);
    requestTiles(map, footprint);
    let value = sampleMap(map, footprint);
    switch map.role {
      case MAP_BASE_COLOR: { baseColor *= value; }
      case MAP_OPACITY: { baseColor.a *= value.r; }
      case MAP_METALLIC: { metallic *= value.r; }
      case MAP_ROUGHNESS: { roughness *= value.r; }
      case MAP_METALLIC_ROUGHNESS: {
        metallic *= value.b;
        roughness *= value.g;
      }
      case MAP_EMISSIVE: { emissive *= value.rgb; }
      case MAP_OCCLUSION: { occlusion *= mix(1.0, value.r, material.occlusionStrength); }
      case MAP_SPECULAR: { specular *= value.r; }
      case MAP_SPECULAR_ALPHA: { specular *= value.a; }
      case MAP_SPECULAR_COLOR: { specularColor *= value.rgb; }
      default: {
        let local = select(value.xyz, 2.0 * value.xyz - 1.0, map.role == MAP_PACKED_NORMAL);
        let frame = tangentFrame(placement, cluster, point, meshNormal, at);
        normal = normalizeOr(frame * vec3f(local.xy * material.normalScale, local.z), meshNormal);
      }
    }
  }

  var shading: Shading;
  // Both sides shade alike, also where a mesh's winding disagrees with its normals.
  shading.normal = normal * signNotZero(dot(meshNormal, point.faceNormal));
  shading.baseColor = max(baseColor.rgb, vec3f());
  shading.metallic = saturate(metallic);
  shading.roughness = saturate(roughness);
  shading.specular = saturate(specular);
  shading.dielectricReflectance = saturate(material.reflectance * specularColor);
  shading.occlusion = saturate(occlusion);
  shading.isUnlit = material.isUnlit != 0u;
  shading.emission = max(emissive, vec3f());
  return shading;
}
`;
