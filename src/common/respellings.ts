/** Names from @luma.gl/anari and neighbouring subtypes, each with the names that may replace it. */
const RESPELLINGS = new Map<string, readonly string[]>(
  Object.entries({
    baseColor: ['color'],
    color: ['baseColor'],
    irradiance: ['intensity'],
    indexOfRefraction: ['ior'],
    specularIntensity: ['specular'],
    intensity: ['irradiance', 'radiance'],
    textureCoordinateSet: ['inAttribute'],
    transform: ['inTransform'],
    environmentRadiance: ['ambientRadiance']
  })
);

/** The one among `known` that means what `name` means elsewhere. */
export function respell(name: string, known: readonly string[]): string | undefined {
  return RESPELLINGS.get(name)?.find(candidate => known.includes(candidate));
}
