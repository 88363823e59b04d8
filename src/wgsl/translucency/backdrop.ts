/** What composing needs to know of a pixel, once the G-buffer is being overwritten. */
export const stackWgsl = /* wgsl */ `
const LAYER_COUNT_BITS = 8u;

struct Stack {
  layerCount: u32,
  // Fragments behind the last layer, which had no room.
  excessCount: u32,
  // Of the opaque surface; 0 for the background.
  distance: f32,
  // Its way across the screen, in pixels.
  drift: vec2f,
}

fn packStack(stack: Stack) -> vec4u {
  let counts = stack.layerCount | (stack.excessCount << LAYER_COUNT_BITS);
  return vec4u(counts, bitcast<u32>(stack.distance), bitcast<vec2u>(stack.drift));
}

fn unpackStack(texel: vec4u) -> Stack {
  let layerCount = texel.x & ((1u << LAYER_COUNT_BITS) - 1u);
  return Stack(layerCount, texel.x >> LAYER_COUNT_BITS, bitcast<f32>(texel.y), bitcast<vec2f>(texel.zw));
}
`;

export const copyBackdropWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn copyBackdrop(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) {
    return;
  }
  let address = pixel.y * view.size.x + pixel.x;
  var stack: Stack;
  while stack.layerCount < layering.count && keys[stack.layerCount * layering.pixelCount + address] != 0u {
    stack.layerCount++;
  }
  if stack.layerCount == layering.count {
    stack.excessCount = keys[layering.count * layering.pixelCount + address];
  }
  stack.distance = unpackGeometry(texelsAt(pixel)).distance;
  stack.drift = reproject(view, pixel, stack.distance, motionAt(pixel)).offset;
  textureStore(stacks, pixel, packStack(stack));
  textureStore(backdrop, pixel, PICTURE_OPAQUE, textureLoad(radiance, pixel, 0));
}
`;

/** Halves a level with the binomial filter 1 3 3 1, so that the levels approach Gaussian blurs. */
export const blurBackdropWgsl = /* wgsl */ `
@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn blurBackdrop(@builtin(global_invocation_id) thread: vec3u) {
  const WEIGHTS = vec4f(1.0, 3.0, 3.0, 1.0) / 8.0;
  if any(thread.xy >= textureDimensions(coarser)) {
    return;
  }
  let last = vec2i(textureDimensions(finer)) - 1;
  for (var picture = 0u; picture < textureNumLayers(finer); picture++) {
    var sum = vec4f();
    for (var y = 0; y < 4; y++) {
      for (var x = 0; x < 4; x++) {
        let texel = clamp(2 * vec2i(thread.xy) + vec2i(x, y) - 1, vec2i(), last);
        sum += WEIGHTS[x] * WEIGHTS[y] * textureLoad(finer, texel, picture, 0);
      }
    }
    textureStore(coarser, thread.xy, picture, sum);
  }
}
`;
