/** How much an interface reflects, bare or under a thin film. */
export const fresnelWgsl = /* wgsl */ `
// Reflectance is mix(headOn, grazing, slant), where the slant depends on the angle alone.
struct Fresnel {
  headOn: vec3f,
  grazing: vec3f,
}

fn fresnelAt(fresnel: Fresnel, slant: f32) -> vec3f {
  return mix(fresnel.headOn, fresnel.grazing, slant);
}

// Schlick 1994.
fn schlickSlant(cosine: f32) -> f32 {
  let rest = saturate(1.0 - cosine);
  return rest * rest * rest * rest * rest;
}

fn reflectanceOfIor(relativeIor: f32) -> f32 {
  let amplitude = (relativeIor - 1.0) / (relativeIor + 1.0);
  return amplitude * amplitude;
}

// Snell's law. 0 where reflection is total.
fn refractedCosine(cosine: f32, relativeIor: f32) -> f32 {
  return sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (relativeIor * relativeIor)));
}

// From Fresnel's equations for unpolarised light, which hold from inside a medium too.
fn dielectricSlant(cosine: f32, relativeIor: f32) -> f32 {
  let cosines = vec2f(max(cosine, 1e-6), refractedCosine(cosine, relativeIor));
  let amplitudes = (cosines - relativeIor * cosines.yx) / (cosines + relativeIor * cosines.yx);
  let headOn = reflectanceOfIor(relativeIor);
  return saturate((dot(amplitudes, amplitudes) / 2.0 - headOn) / (1.0 - headOn));
}

// The eye's response to fringes of a path difference in nanometres, in linear RGB: the Fourier
// transforms of Gaussians fitted to the CIE curves, with two for X.
fn fringeColor(pathDifference: f32, shift: vec3f) -> vec3f {
  // Wave numbers are in cycles a micrometre.
  const CENTRES = vec4f(1.681, 1.7953, 2.2084, 2.2399);
  const VARIANCES = vec4f(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
  const AREAS = vec4f(0.8466, 1.0002, 1.0011, 0.1539);
  const RGB_FROM_XYZ = mat3x3f(3.2405, -0.9693, 0.0556, -1.5371, 1.876, -0.204, -0.4985, 0.0416, 1.0572);
  let phase = 2.0 * PI * pathDifference * 1e-3;
  let terms = AREAS * cos(CENTRES * phase + shift.xyzx) * exp(-VARIANCES * phase * phase);
  return RGB_FROM_XYZ * vec3f(terms.x + terms.w, terms.y, terms.z);
}

// Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying
// Iridescence", 2017, with the simplifications of KHR_materials_iridescence.
fn filmReflectance(cosine: f32, ior: f32, thickness: f32, baseReflectance: vec3f) -> vec3f {
  let innerCosine = refractedCosine(cosine, ior);
  let baseAmplitude = sqrt(min(baseReflectance, vec3f(0.9999)));
  let baseIor = (1.0 + baseAmplitude) / (1.0 - baseAmplitude);
  let innerAmplitude = (baseIor - ior) / (baseIor + ior);
  let outer = mix(reflectanceOfIor(ior), 1.0, schlickSlant(cosine));
  let inner = mix(innerAmplitude * innerAmplitude, vec3f(1.0), schlickSlant(innerCosine));

  let roundTrip = min(outer * inner, vec3f(0.9999));
  let throughFilm = (1.0 - outer) * (1.0 - outer) * inner / (1.0 - roundTrip);
  let shift = select(vec3f(PI), vec3f(), baseIor < vec3f(ior));
  let pathDifference = 2.0 * ior * thickness * innerCosine;
  var sum = outer + throughFilm;
  var amplitude = throughFilm - (1.0 - outer);
  for (var order = 1.0; order <= 2.0; order += 1.0) {
    amplitude *= sqrt(roundTrip);
    sum += 2.0 * amplitude * fringeColor(order * pathDifference, order * shift);
  }
  return saturate(sum);
}
`;
