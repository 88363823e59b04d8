/** Shows what the screen's structures hold. */
export const screenViewsWgsl = /* wgsl */ `
const EXTRA_PROBE_COLOR = vec3f(1.0, 1.0, 0.0);
const UNCACHED_COLOR = vec3f(0.25, 0.0, 0.25);
// By stage: none, screen, mesh field, global field, triangles, radiance cache and sky.
const STAGE_COLORS = array(
  vec3f(), vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(1.0, 1.0, 0.0), vec3f(0.0, 1.0, 1.0), vec3f(1.0, 0.0, 1.0), vec3f(0.0, 0.0, 1.0), vec3f());

// A tile shows its probe's map.
fn texelInTile(pixel: vec2u, side: u32) -> u32 {
  let texel = pixel % gather.spacing * side / gather.spacing;
  return texel.y * side + texel.x;
}

fn isOnExtraProbe(pixel: vec2u) -> bool {
  let point = pixel / (gather.spacing / 2u);
  let extra = extraProbes[point.y * 2u * gather.tiles.x + point.x];
  return extra != 0u && all(pixelOfProbe(probeAt(extra)) / 2u == pixel / 2u);
}

fn colorOfStructure(pixel: vec2u) -> vec3f {
  let distance = geometryAt(pixel).distance;
  let index = probeOfTile(vec2i(pixel / gather.spacing));
  let probe = probeAt(index);
  let texel = index * PROBE_TEXELS + texelInTile(pixel, PROBE_SIDE);
  switch debugView {
    case VIEW_INDIRECT_LIGHT: {
      return indirectLightAt(pixel).diffuse.rgb;
    }
    case VIEW_REFLECTIONS: {
      return indirectLightAt(pixel).glossy.rgb;
    }
    case VIEW_SCREEN_PROBES: {
      return select(unpackRadiance(probeLight[texel]) * f32(probe.isPlaced), EXTRA_PROBE_COLOR, isOnExtraProbe(pixel));
    }
    case VIEW_RADIANCE_CACHE: {
      if probe.isPlaced == 0u || probe.worldProbe == NO_WORLD_PROBE {
        return UNCACHED_COLOR * f32(probe.isPlaced);
      }
      return worldTexelAt(probe.worldProbe, texelInTile(pixel, WORLD_PROBE_SIDE)).radiance;
    }
    case VIEW_RAY_STAGES: {
      return STAGE_COLORS[stageOfFinding(findings[texel])];
    }
    case VIEW_DEPTH_PYRAMID: {
      const LEVEL = 3u;
      let nearness = textureLoad(depthPyramid, cornerOfLevel(textureDimensions(depthPyramid), LEVEL) + (pixel >> vec2u(LEVEL)), 0).x;
      return vec3f(saturate(1.0 / (1.0 + select(-nearness, 1.0 / nearness, nearness > 0.0) / illumination.focusRadius)));
    }
    default: {
      let light = lightInVolume(placeInVolume(vec2f(pixel) + 0.5, select(distance, illumination.focusRadius, distance == 0.0)));
      return light.bounce + light.openSky.w * lighting.sky + light.direct / (4.0 * PI);
    }
  }
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn showStructure(@builtin(global_invocation_id) thread: vec3u) {
  if all(thread.xy < views[0].size) {
    textureStore(radiance, thread.xy, vec4f(colorOfStructure(thread.xy), 1.0));
  }
}
`;
