/** A uniform medium between the camera and the first surface: its radiance, then its density. */
export const fogWgsl = /* wgsl */ `
// Beer and Lambert's law.
fn fogTransmittance(fog: vec4f, distance: f32) -> f32 {
  return exp(-fog.w * max(distance, 0.0));
}

fn fogged(fog: vec4f, radiance: vec3f, distance: f32) -> vec3f {
  let transmittance = fogTransmittance(fog, distance);
  return radiance * transmittance + fog.rgb * (1.0 - transmittance);
}
`;
