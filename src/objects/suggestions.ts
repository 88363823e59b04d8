import {closest, distance} from 'fastest-levenshtein';

/** Names from @luma.gl/anari and neighbouring subtypes, each with the names that may replace it. */
const RESPELLINGS = new Map<string, readonly string[]>(
  Object.entries({
    baseColor: ['color'],
    color: ['baseColor'],
    colorTexture: ['baseColorTexture'],
    indexOfRefraction: ['ior'],
    specularIntensity: ['specular'],
    specularIntensityTexture: ['specularTexture'],
    intensity: ['irradiance', 'radiance'],
    textureCoordinateSet: ['inAttribute'],
    transform: ['inTransform'],
    environmentRadiance: ['ambientRadiance'],
    surfaces: ['surface'],
    instances: ['instance'],
    lights: ['light']
  })
);

/** The known name that `name` most likely stands for. */
export function suggestName(name: string, known: string[]): string | undefined {
  const respelling = RESPELLINGS.get(name)?.find(candidate => known.includes(candidate));
  if (respelling || known.length === 0) return respelling;
  const nearest = closest(name, known);
  return distance(name, nearest) <= Math.max(2, name.length / 3) ? nearest : undefined;
}

export function unknownParameterMessage(name: string, known: string[]): string {
  const suggestion = suggestName(name, known);
  return `unknown parameter "${name}" is ignored${suggestion ? `; use "${suggestion}"` : ''}.`;
}
