// Cards lie on a lattice in their owner's box, so that a hit's position and normal name its card.
// Each level halves the cells. Neighbours share their border texels, so none is filtered across.

/** Where cards and their texels are. Positions are relative to the view. */
export const latticeWgsl = /* wgsl */ `
// The owner of cards that are shared by everything too small or too thin for its own.
const SHARED_OWNER = NO_ID;
const CARD_STEPS = f32(CARD_SIDE - 1u);
// Texels lie off the middle of their steps, since walls often stand in the middle of a box.
const LATTICE_PHASE = 0.47;
// Floats place a texel no better than this many levels need.
const FINEST_CARD_LEVEL = 18;
// Of a box's longest side: what is thinner is flat.
const FLAT_SHARE = 1e-6;
// In texels, how far a card sees past its cell. It is no round number, as the phase is none.
const CARD_MARGIN = 1.03;
const SLICES_PER_TEXEL = 4.0;
const LAST_SLICE = 63.0;

// A box with axes of unit length. In that of a side, z points out of that side.
struct CardBox {
  corner: vec3f,
  axes: mat3x3f,
  size: vec3f,
}

struct Lattice {
  lastCell: vec3f,
  spacing: vec3f,
  // The spacing along the box's longest side.
  texel: f32,
}

fn cardSurfaceAt(slot: u32) -> CardSurface {
  return loadCardSurface(cardPool.surfaces + slot * CARD_SURFACE_WORDS);
}

// A flattened placement has an axis of no length, for which the normal of the other two stands.
fn unitAxesOf(placement: Placement) -> mat3x3f {
  let x = normalizeOr(placement.axisX, vec3f());
  let y = normalizeOr(placement.axisY, vec3f());
  let z = normalizeOr(placement.axisZ, vec3f());
  return mat3x3f(x + cross(y, z) * f32(all(x == vec3f())), y + cross(z, x) * f32(all(y == vec3f())), z + cross(x, y) * f32(all(z == vec3f())));
}

// It has no size where the owner can have no cards.
fn boxOfOwner(view: View, owner: u32) -> CardBox {
  if owner == SHARED_OWNER {
    return CardBox(cardPool.sharedCorner, mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0), vec3f(cardPool.sharedSide));
  }
  let placement = placementAt(owner);
  let surface = cardSurfaceAt(placement.surface);
  let axes = unitAxesOf(placement);
  let size = surface.size * vec3f(dot(placement.axisX, axes[0]), dot(placement.axisY, axes[1]), dot(placement.axisZ, axes[2]));
  let corner = relativeTo(view, placement.translationHigh, placement.translationLow) + axesOf(placement) * surface.corner;
  let hasVolume = abs(determinant(axes)) > FLAT_SHARE;
  return CardBox(corner, axes, max(size, vec3f(maxComponent(size) * FLAT_SHARE)) * f32(hasVolume));
}

// Twice the axis that a normal is nearest to, plus 1 if it points down that. A sheet has no edges.
fn sideFacing(box: CardBox, normal: vec3f) -> u32 {
  let local = normal * box.axes;
  let hasArea = min(box.size.yzx, box.size.zxy) > vec3f(2.0 * FLAT_SHARE * maxComponent(box.size));
  let nearness = select(vec3f(-1.0), abs(local), hasArea);
  let axis = select(select(2u, 1u, nearness.y > nearness.z), 0u, nearness.x > max(nearness.y, nearness.z));
  return 2u * axis + u32(local[axis] < 0.0);
}

fn boxOfSide(box: CardBox, side: u32) -> CardBox {
  var turned = box;
  if side / 2u == 0u {
    turned = CardBox(box.corner, mat3x3f(box.axes[1], box.axes[2], box.axes[0]), box.size.yzx);
  } else if side / 2u == 1u {
    turned = CardBox(box.corner, mat3x3f(box.axes[2], box.axes[0], box.axes[1]), box.size.zxy);
  }
  if side % 2u == 1u {
    turned.corner += turned.axes[2] * turned.size.z;
    turned.axes[2] = -turned.axes[2];
  }
  return turned;
}

// Shorter sides have fewer cells. The bias keeps round proportions away from where their number flips.
fn latticeOf(box: CardBox, level: u32) -> Lattice {
  const PROPORTION_BIAS = 0.3;
  let longest = maxComponent(box.size);
  let halvings = max(vec3i(i32(level)) - vec3i(log2(longest / box.size) + PROPORTION_BIAS), vec3i());
  let cells = vec3f(vec3u(1u) << vec3u(halvings));
  return Lattice(cells - 1.0, box.size / (CARD_STEPS * cells + 1.0), longest / (CARD_STEPS * f32(1u << level) + 1.0));
}

// A card in the box of its side: its first texel, and the depths that it sees.
struct CardFrame {
  first: vec2f,
  bottom: f32,
  top: f32,
}

// A slice leaves out the top of its cell, to see what is hidden there.
fn frameOf(lattice: Lattice, key: CardKey) -> CardFrame {
  let first = (vec3f(vec3u(key.cellX, key.cellY, key.cellZ)) * CARD_STEPS + LATTICE_PHASE) * lattice.spacing;
  let top = first.z + CARD_STEPS * lattice.spacing.z + (CARD_MARGIN - f32(key.slice) / SLICES_PER_TEXEL) * lattice.texel;
  return CardFrame(first.xy, first.z - CARD_MARGIN * lattice.texel, top);
}

// All that places a card.
struct PlacedCard {
  box: CardBox,
  lattice: Lattice,
  frame: CardFrame,
}

fn placeCard(view: View, key: CardKey) -> PlacedCard {
  let box = boxOfSide(boxOfOwner(view, key.owner), key.side);
  let lattice = latticeOf(box, key.level);
  return PlacedCard(box, lattice, frameOf(lattice, key));
}

// In the box. The height is 0 at the card's bottom and 1 at its top.
fn pointOnCard(card: PlacedCard, texel: vec2f, height: f32) -> vec3f {
  return vec3f(card.frame.first + texel * card.lattice.spacing.xy, mix(card.frame.bottom, card.frame.top, height));
}

fn worldFromBox(box: CardBox, point: vec3f) -> vec3f {
  return box.corner + box.axes * point;
}
`;
