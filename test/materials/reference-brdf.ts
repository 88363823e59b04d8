// The reflecting lobes from their textbook formulas, with albedos by quadrature. The normal is +z.

import {dot, unit} from '../support/numbers.ts';

export const halfway = (view, light) => unit(view.map((part, axis) => part + light[axis]));
export const schlick = (headOn, cosine) => headOn + (1 - headOn) * (1 - cosine) ** 5;

/** The distribution and visibility of KHR_materials_anisotropy, times the light's cosine. */
export function ggx(view, light, alphaX, alphaY = alphaX) {
  const [x, y, z] = halfway(view, light);
  const spread = (x / alphaX) ** 2 + (y / alphaY) ** 2 + z * z;
  const stretched = v => Math.hypot(alphaX * v[0], alphaY * v[1], v[2]);
  const visibility = 0.5 / (light[2] * stretched(view) + view[2] * stretched(light));
  return (visibility * light[2]) / (Math.PI * alphaX * alphaY * spread * spread);
}

export function overHemisphere(integrand, rings = 400, sectors = 64) {
  let sum = 0;
  for (let ring = 0; ring < rings; ring++) {
    const polar = ((ring + 0.5) / rings) * (Math.PI / 2);
    const sine = Math.sin(polar);
    for (let sector = 0; sector < sectors; sector++) {
      const angle = ((sector + 0.5) / sectors) * 2 * Math.PI;
      sum += sine * integrand([sine * Math.cos(angle), sine * Math.sin(angle), Math.cos(polar)]);
    }
  }
  return (sum * Math.PI ** 2) / rings / sectors;
}

/**
 * One colour channel, times the light's cosine: glTF's lobes, with Turquin's gain for later bounces
 * and the diffuse lobe taking what the dielectric does not reflect.
 */
export function layeredBrdf(
  {baseColor, metallic, roughness, ior = 1.5, specular = 1},
  view,
  light
) {
  const facets = toLight => ggx(view, toLight, roughness ** 2);
  const lost = 1 / overHemisphere(facets) - 1;
  const lobe = (headOn, strength) => toLight =>
    strength *
    schlick(headOn, dot(view, halfway(view, toLight))) *
    (1 + strength * headOn * lost) *
    facets(toLight);
  const gloss = lobe(((ior - 1) / (ior + 1)) ** 2, specular);
  const diffuse = ((1 - overHemisphere(gloss)) * baseColor * light[2]) / Math.PI;
  return (1 - metallic) * (diffuse + gloss(light)) + metallic * lobe(baseColor, 1)(light);
}
