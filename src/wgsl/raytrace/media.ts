/**
 * The solids that a path is in. Where they overlap, the one that it entered last fills the space: Wächter
 * and Raab, "Automatic Handling of Materials in Nested Volumes", in Ray Tracing Gems, 2019.
 */
export const mediaWgsl = /* wgsl */ `
// Their materials, innermost first, and NO_ID after those.
alias Media = vec3u;

const OPEN_AIR = Media(NO_ID);
`;

/** What a surface's material makes of them. */
export const crossMediaWgsl = /* wgsl */ `
fn mediaWith(media: Media, material: u32) -> Media {
  return Media(material, media.xy);
}

// A path that began inside a solid leaves one that it never entered.
fn mediaWithout(media: Media, material: u32) -> Media {
  let isAtOrAfter = vec3(media.x == material, any(media.xy == vec2u(material)), any(media == vec3u(material)));
  return select(media, Media(media.yz, NO_ID), isAtOrAfter);
}

fn isLeaving(material: Material, point: HitPoint) -> bool {
  return material.isSolid != 0u && !point.sample.isFront;
}

// Those that the ray is in once it has passed through a surface.
fn mediaBeyond(media: Media, material: Material, point: HitPoint) -> Media {
  let entered = select(media, mediaWith(media, point.surface.material), material.isSolid != 0u);
  return select(entered, mediaWithout(media, point.surface.material), isLeaving(material, point));
}

// The index of refraction of what a surface lies in.
fn iorAround(media: Media, material: Material, point: HitPoint) -> f32 {
  var around = media.x;
  if isLeaving(material, point) {
    // Within a later solid, an earlier one's surface is not there.
    if media.x != point.surface.material && any(media == vec3u(point.surface.material)) {
      return material.ior;
    }
    around = mediaBeyond(media, material, point).x;
  }
  if around == NO_ID {
    return 1.0;
  }
  return materialAt(around).ior;
}

// Along the ray that led to a hit.
fn absorptionBefore(media: Media, material: Material, point: HitPoint) -> vec3f {
  if isLeaving(material, point) && all(media != vec3u(point.surface.material)) {
    return material.absorption;
  }
  if media.x == NO_ID {
    return vec3f();
  }
  return materialAt(media.x).absorption;
}
`;
