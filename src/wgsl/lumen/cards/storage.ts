/** Reads cards and their texels. */
export const cardTexelWgsl = /* wgsl */ `
const HEIGHT_STEPS = 65534.0;
// A link is how far a texel sees along its surface, up to this many texels.
const LINK_TEXELS = 4.0;
const OPEN_LINKS = 0xffffffffu;
// Of a texel.
const CLEARANCE_STEP = 1.0 / 128.0;

fn keyAddress(card: u32) -> u32 {
  return card * CARD_STRIDE;
}

fn stateAddress(card: u32) -> u32 {
  return keyAddress(card) + CARD_KEY_WORDS;
}

fn texelAddress(card: u32, texel: u32) -> u32 {
  return stateAddress(card) + CARD_STATE_WORDS + texel * CARD_TEXEL_WORDS;
}

fn isBlank(texel: CardTexel) -> bool {
  return texel.height == 0u;
}

fn packHeight(height: f32) -> u32 {
  return 1u + u32(saturate(height) * HEIGHT_STEPS + 0.5);
}

fn heightOfTexel(texel: CardTexel) -> f32 {
  return f32(texel.height - 1u) / HEIGHT_STEPS;
}

// In its card's box, where it points up. Normals along the axes are exact.
fn packCardNormal(normal: vec3f) -> u32 {
  return pack4x8snorm(vec4f(octahedralFromUnit(vec3f(normal.xy, max(normal.z, 1e-6))), 0.0, 0.0));
}

fn normalOfTexel(texel: CardTexel) -> vec3f {
  return unitFromOctahedral(unpack4x8snorm(texel.normal).xy);
}

fn packAlbedo(albedo: vec3f) -> u32 {
  return pack4x8unorm(vec4f(sqrt(saturate(albedo)), 0.0));
}

fn albedoOfTexel(texel: CardTexel) -> vec3f {
  let roots = unpack4x8unorm(texel.albedo).rgb;
  return roots * roots;
}

// How many texels are free along x, y, -x and -y.
fn linksOf(texel: CardTexel) -> vec4f {
  return unpack4x8unorm(texel.links) * LINK_TEXELS;
}

// The turns in which it has been lit since light last changed; 0 if it has no light yet.
fn ageOf(texel: CardTexel) -> u32 {
  return byteOfFineRadiance(texel.indirect);
}
`;

/** Finds cards by their keys, and notes what rays want of them. */
export const cardIndexWgsl = /* wgsl */ `
const NO_CARD = NO_ID;

fn hashOfKey(key: vec4u) -> u32 {
  return hash(key.x + hash(key.y * 0x9e3779b1u + key.z * 0x85ebca77u + key.w * 0xc2b2ae3du));
}

// The index is open-addressed, and holds a card's number plus 1.
fn indexSlot(probe: u32) -> u32 {
  return cardPool.index + (probe & cardPool.indexMask);
}

fn findCard(key: vec4u) -> u32 {
  var card: u32;
  // Firefox refuses a function whose only return is inside a loop.
  for (var probe = hashOfKey(key); ; probe++) {
    card = atomicLoad(&cardLists[indexSlot(probe)]) - 1u;
    if card == NO_CARD || all(cards[keyAddress(card) / 4u] == key) {
      break;
    }
  }
  return card;
}

// Equal keys meet in one slot. One that finds another there will be asked for again.
fn askForCard(key: vec4u) {
  let slot = REQUEST_WORDS * ((hashOfKey(key) >> 16u) % REQUEST_SLOTS);
  if atomicLoad(&cardLists[slot]) == 0u && atomicExchange(&cardLists[slot], 1u) == 0u {
    for (var word = 0u; word < CARD_KEY_WORDS; word++) {
      atomicStore(&cardLists[slot + 1u + word], key[word]);
    }
  }
}

fn noteUse(card: u32) {
  if atomicLoad(&cardLists[cardPool.uses + card]) == 0u {
    atomicStore(&cardLists[cardPool.uses + card], 1u);
  }
}
`;
