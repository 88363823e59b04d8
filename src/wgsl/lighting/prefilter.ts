/**
 * Blurs an environment by GGX lobes seen head on (Karis, "Real Shading in Unreal Engine 4", 2013).
 * Sampling the lobe would miss a small sun, so this sums over a quadtree instead, whose cells act
 * from the centres of their light: fine ones where the lobe changes fast, coarse ones elsewhere.
 */
export const prefilterWgsl = /* wgsl */ `
// A cell is taken whole if it spans less than this share of the angle over which the lobe changes.
const OPENING = 0.6;
// In radians. A broad lobe has a kink at the horizon, which wider cells would round off.
const WIDEST_CELL = 0.21;
const BROAD_ALPHA = 0.25;
const ROOT_COUNT = 2u * COARSEST_ROWS * COARSEST_ROWS;

struct Node {
  at: vec2u,
  depth: u32,
}

// The tree's levels lie one after another, from the coarsest.
fn cellOf(node: Node) -> FluxCell {
  let first = ROOT_COUNT * ((1u << (2u * node.depth)) - 1u) / 3u;
  return cells[first + node.at.y * ((2u * COARSEST_ROWS) << node.depth) + node.at.x];
}

// The next in depth-first order that is not under it. Its depth is 0 once the root is done.
fn nodeAfter(node: Node) -> Node {
  let finished = min(countTrailingZeros(~(node.at.x & node.at.y)), node.depth);
  let at = node.at >> vec2u(finished);
  return Node(vec2u(at.x ^ 1u, at.y + (at.x & 1u)), node.depth - finished);
}

// The distribution of the half vector, times Smith's masking of the light, up to a factor.
fn lobeAt(cosine: f32, alpha: f32) -> f32 {
  if cosine <= 0.0 || alpha == COSINE_LOBE {
    return max(cosine, 0.0);
  }
  let squaredAlpha = alpha * alpha;
  let root = 1.0 - cosine + squaredAlpha * (1.0 + cosine);
  let stretched = sqrt(mix(cosine * cosine, 1.0, squaredAlpha));
  return cosine / (root * root * (cosine + stretched));
}

// The light under a lobe from one root of the tree, and the lobe's integral over that root.
fn sumOverRoot(root: vec2u, axis: vec3f, alpha: f32) -> vec4f {
  let widest = select(PI, WIDEST_CELL, alpha > BROAD_ALPHA);
  var sums = vec4f();
  var node = Node(root, 0u);
  loop {
    let cell = cellOf(node);
    let span = PI / f32(COARSEST_ROWS << node.depth);
    let cosine = dot(axis, normalize(cell.toCell));
    let isAboveHorizon = cosine >= -0.75 * span;
    let isTooWide = span > widest || span * span > OPENING * OPENING * (2.0 * (1.0 - cosine) + alpha * alpha);
    if isAboveHorizon && isTooWide && node.depth < blur.finestDepth {
      node = Node(2u * node.at, node.depth + 1u);
    } else {
      let weight = lobeAt(dot(axis, normalizeOr(cell.toLight, vec3f())), alpha);
      sums += f32(isAboveHorizon) * vec4f(weight * cell.flux, lobeAt(cosine, alpha) * cell.solidAngle);
      node = nodeAfter(node);
    }
    continuing {
      break if node.depth == 0u;
    }
  }
  return sums;
}

// As the host's \`packTexel\`.
fn packEnvironmentTexel(radiance: vec3f) -> u32 {
  const LARGEST_MANTISSA = 511.0;
  let exponent = min(32u - countLeadingZeros(u32(maxComponent(radiance) / (LARGEST_MANTISSA + 0.5))), 31u);
  let mantissas = vec3u(min(radiance / f32(1u << exponent) + 0.5, vec3f(LARGEST_MANTISSA)));
  return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | (exponent << 27u);
}

// A thread a texel, and a row of workgroups a level.
@compute @workgroup_size(PREFILTER_THREADS)
fn prefilter(@builtin(global_invocation_id) thread: vec3u) {
  let alpha = PREFILTERED_LEVELS[thread.y].x;
  let rows = u32(PREFILTERED_LEVELS[thread.y].y);
  if alpha < blur.leastAlpha || thread.x >= 2u * rows * rows {
    return;
  }
  let turn = PI * ((f32(thread.x % (2u * rows)) + 0.5) / f32(rows) - 1.0);
  let tilt = PI * f32(thread.x / (2u * rows)) / f32(rows - 1u);
  // The lobes are narrow enough to show the error of a GPU's sines in the length.
  let axis = normalize(vec3f(sin(tilt) * sin(turn), cos(tilt), sin(tilt) * cos(turn)));
  var sums = vec4f();
  for (var root = 0u; root < ROOT_COUNT; root++) {
    sums += sumOverRoot(vec2u(root % (2u * COARSEST_ROWS), root / (2u * COARSEST_ROWS)), axis, alpha);
  }
  var address = thread.x;
  for (var level = 0u; level < thread.y; level++) {
    address += u32(2.0 * PREFILTERED_LEVELS[level].y * PREFILTERED_LEVELS[level].y);
  }
  texels[address] = packEnvironmentTexel(sums.rgb / sums.a);
}
`;
