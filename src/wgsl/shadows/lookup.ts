export const shadowReceiverWgsl = /* wgsl */ `
struct ShadowReceiver {
  position: vec3f,
  faceNormal: vec3f,
}

fn shadowReceiverAt(view: View, pixel: vec2u, position: vec3f, faceNormal: vec3f) -> ShadowReceiver {
  return ShadowReceiver(position, faceNormal);
}
`;

export const shadowLookupWgsl = /* wgsl */ `
fn unshadowedShare(lightIndex: u32, receiver: ShadowReceiver) -> vec3f {
  return vec3f(1.0);
}
`;
