export const albedoWgsl = /* wgsl */ `
// What a surface reflects of light that comes evenly from all sides.
fn albedoOf(lobes: Lobes) -> vec3f {
  return lobes.diffuse + lobes.sheen + lobes.specular + lobes.clearcoat;
}
`;
