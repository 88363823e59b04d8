/** The attributes that maps read. Those with fewer than four components are padded from 0, 0, 0, 1. */
export const mapInputsWgsl = /* wgsl */ `
fn primitiveIdAt(site: Site) -> u32 {
  return primitiveIdOf(site.placement, site.cluster, site.triangle);
}

fn varyingOfPoint(point: vec3f, slopes: mat2x3f) -> Varying {
  return Varying(vec4f(point, 1.0), mat2x4f(vec4f(slopes[0], 0.0), vec4f(slopes[1], 0.0)));
}

// A sphere's radius scales its mesh.
fn objectSlopesOf(site: Site) -> mat2x3f {
  let origin = objectFromMesh(site.placement, vec3f());
  return mat2x3f(objectFromMesh(site.placement, site.meshSlopes[0]) - origin, objectFromMesh(site.placement, site.meshSlopes[1]) - origin);
}

fn storedInputOf(sample: SurfaceSample, input: u32) -> Varying {
  let site = sample.site;
  let name = select(ATTRIBUTE_0 + input - INPUT_ATTRIBUTE0, ATTRIBUTE_COLOR, input == INPUT_COLOR);
  if site.isSphere {
    return Varying(sphereAttribute(site.placement, name, vec2f()), mat2x4f());
  }
  return varyingOfCorners(attributeCorners(site.placement, site.cluster, site.triangle, name), sample.weights);
}

fn inputOf(sample: SurfaceSample, input: u32) -> Varying {
  if input == INPUT_ATTRIBUTE1 {
    return sample.uv1;
  }
  if input == INPUT_ATTRIBUTE0 || !HAS_ATTRIBUTE_INPUTS {
    return sample.uv0;
  }
  let site = sample.site;
  switch input {
    case INPUT_WORLD_POSITION: {
      return varyingOfPoint(site.worldPosition, axesOf(site.placement) * site.meshSlopes);
    }
    case INPUT_OBJECT_POSITION: {
      let objectPosition = objectFromMesh(site.placement, site.meshPosition);
      return varyingOfPoint(objectPosition, objectSlopesOf(site));
    }
    case INPUT_WORLD_NORMAL: {
      return varyingOfPoint(sample.normal, mat2x3f());
    }
    case INPUT_OBJECT_NORMAL: {
      return varyingOfPoint(normalizeOr(sample.normal * shapeOf(site.placement), sample.normal), mat2x3f());
    }
    case INPUT_PRIMITIVE_ID: {
      return varyingOfPoint(vec3f(f32(primitiveIdAt(site)), 0.0, 0.0), mat2x3f());
    }
    default: { return storedInputOf(sample, input); }
  }
}
`;
