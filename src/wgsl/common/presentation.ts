/** From radiance to what a target stores. Needs `presentationBindings`. */
export const presentationWgsl = /* wgsl */ `
// Khronos PBR Neutral: colours below the shoulder come out as they went in, less a 4% Fresnel offset.
fn pbrNeutral(color: vec3f) -> vec3f {
  const FRESNEL = 0.04;
  const SHOULDER = 0.8 - FRESNEL;
  const DESATURATION = 0.15;
  let darkest = minComponent(color);
  let lowered = color - select(FRESNEL, darkest - darkest * darkest / (4.0 * FRESNEL), darkest < 2.0 * FRESNEL);
  let peak = maxComponent(lowered);
  if peak <= SHOULDER {
    return lowered;
  }
  let compressed = 1.0 - (1.0 - SHOULDER) * (1.0 - SHOULDER) / (peak + 1.0 - 2.0 * SHOULDER);
  let saturation = 1.0 / (DESATURATION * (peak - compressed) + 1.0);
  return mix(vec3f(compressed), lowered * (compressed / peak), saturation);
}

// Narkowicz, "ACES Filmic Tone Mapping Curve", 2016.
fn aces(color: vec3f) -> vec3f {
  return saturate(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14));
}

// Radiance with its glow. Over a clear background, glow has to cover something to be seen.
fn exposedAt(pixel: vec2u) -> vec4f {
  let texel = textureLoad(radiance, pixel, 0);
  var exposed = vec4f(texel.rgb * presentation.exposure, saturate(texel.a));
  if presentation.bloomIntensity > 0.0 {
    let added = presentation.bloomIntensity * magnified(glow, pixel);
    exposed += vec4f(added, (1.0 - exposed.a) * saturate(maxComponent(added)));
  }
  return exposed;
}

// A partly covered pixel has the background's colour mixed in, which would fringe it when composited.
fn withoutBackground(color: vec4f) -> vec3f {
  if presentation.isComposited == 0u || color.a == 0.0 || color.a == 1.0 {
    return color.rgb;
  }
  return (color.rgb - (1.0 - color.a) * presentation.exposure * presentation.background) / color.a;
}

// Exposed and tone mapped, but still linear and with sRGB's primaries.
fn displayedAt(pixel: vec2u) -> vec4f {
  let exposed = exposedAt(pixel);
  var color = clamp(withoutBackground(exposed), vec3f(), vec3f(BRIGHTEST));
  switch presentation.toneMapMode {
    case TONE_MAP_REINHARD: { color /= 1.0 + color; }
    case TONE_MAP_PBR_NEUTRAL: { color = pbrNeutral(color); }
    case TONE_MAP_ACES: { color = aces(color); }
    default: {}
  }
  return vec4f(color, exposed.a);
}

fn storedAt(targetPosition: vec2f) -> vec4f {
  const DISPLAY_P3_FROM_SRGB = mat3x3f(
    0.8224620, 0.0331942, 0.0170826,
    0.1775380, 0.9668058, 0.0723974,
    0.0, 0.0, 0.9105199);
  let size = textureDimensions(radiance);
  let displayed = displayedAt(min(vec2u(targetPosition * presentation.sourcePerTarget), size - 1u));
  var color = select(displayed.rgb, DISPLAY_P3_FROM_SRGB * displayed.rgb, presentation.isDisplayP3 != 0u);
  color = select(color, srgbFromLinear(color), presentation.encodesSrgb != 0u);
  return vec4f(color * select(1.0, displayed.a, presentation.premultiplies != 0u), displayed.a);
}
`;

export const presentByDrawingWgsl = /* wgsl */ `
@vertex
fn coverTarget(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(corner % 2u, corner / 2u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn present(@builtin(position) position: vec4f) -> @location(0) vec4f {
  return storedAt(position.xy);
}
`;

export const presentByStoringWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn present(@builtin(global_invocation_id) thread: vec3u) {
  if all(thread.xy < textureDimensions(picture)) {
    textureStore(picture, thread.xy, storedAt(vec2f(thread.xy) + 0.5));
  }
}
`;
