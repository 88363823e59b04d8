/** Reads a material's maps. They are a list, so that a shader samples images in one place. Needs `requestTiles`. */
export const mapsWgsl = /* wgsl */ `
// The index counts to the material's mapCount.
fn mapOf(material: Material, index: u32) -> Map {
  return loadMap(material.maps + index * MAP_WORDS);
}

// An image's coordinates, or the attribute that another kind of sampler reads.
fn mapInput(map: Map, sample: SurfaceSample) -> Varying {
  let input = inputOf(sample, map.input);
  if HAS_ATTRIBUTE_INPUTS && map.kind != SAMPLER_IMAGE {
    return input;
  }
  let linear = transpose(mat4x4f(map.inRowU, map.inRowV, vec4f(), vec4f()));
  return Varying(linear * input.value + vec4f(map.inOffset, 0.0, 0.0), linear * input.slopes);
}

fn mapValue(map: Map, input: Varying, sample: SurfaceSample) -> vec4f {
  var value = input.value;
  if HAS_IMAGES && (!HAS_ATTRIBUTE_INPUTS || map.kind == SAMPLER_IMAGE) {
    let steps = input.slopes * sample.beamSteps;
    let footprint = footprintOf(map, Coordinate(input.value.xy, steps[0].xy, steps[1].xy));
    requestTiles(map, footprint);
    value = sampleImage(map, footprint);
  } else if map.kind == SAMPLER_PRIMITIVE {
    // A float would round ids past sixteen million.
    let element = min(primitiveIdAt(sample.site), map.size.x - 1u);
    value = bitcast<vec4f>(tables[map.image / 4u + element]);
  }
  return map.outTransform * value + map.outOffset;
}

fn tintOf(material: Material, sample: SurfaceSample) -> vec4f {
  return select(sample.tint, vec4f(1.0), HAS_ATTRIBUTE_INPUTS && material.isTinted == 0u);
}

// The product of a material's maps in two roles.
fn productOfMaps(material: Material, sample: SurfaceSample, colorRole: u32, alphaRole: u32) -> vec4f {
  var product = vec4f(1.0);
  if !HAS_MAPS {
    return product;
  }
  for (var index = 0u; index < material.mapCount; index++) {
    let map = mapOf(material, index);
    if map.role == colorRole || map.role == alphaRole {
      let value = mapValue(map, mapInput(map, sample), sample);
      product *= select(vec4f(1.0, 1.0, 1.0, value[map.channel]), value, map.role == colorRole);
    }
  }
  return product;
}

fn opacityFromAlpha(material: Material, alpha: f32) -> f32 {
  if HAS_MASKS && material.isMasked != 0u {
    return step(material.alphaCutoff, alpha);
  }
  return select(1.0, saturate(alpha), HAS_BLENDING && material.isBlended != 0u);
}

// 1 for an opaque material, 0 or 1 for a masked one.
fn opacityOf(material: Material, sample: SurfaceSample) -> f32 {
  if !(HAS_MASKS || HAS_BLENDING) || (material.isMasked | material.isBlended) == 0u {
    return 1.0;
  }
  let mapped = productOfMaps(material, sample, MAP_BASE_COLOR, MAP_OPACITY).a;
  return opacityFromAlpha(material, material.baseColor.a * tintOf(material, sample).a * mapped);
}

fn emissionOf(material: Material, sample: SurfaceSample) -> vec3f {
  if !HAS_EMISSION || material.isEmissive == 0u {
    return vec3f();
  }
  return max(material.emissive * productOfMaps(material, sample, MAP_EMISSIVE, MAP_EMISSIVE).rgb, vec3f());
}
`;
