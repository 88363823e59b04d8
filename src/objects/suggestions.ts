import {closest, distance} from 'fastest-levenshtein';
import type {ParameterTable} from './parameter.ts';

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

/** Names that differ by more letters than this, or only by a number, mean different things. */
const TYPO_LETTERS = 2;

/** The known name that `name` most likely stands for. */
export function suggestName(name: string, known: string[]): string | undefined {
  const respelling = RESPELLINGS.get(name)?.find(candidate => known.includes(candidate));
  if (respelling || known.length === 0) return respelling;
  const nearest = closest(name, known);
  const isSibling = name.replace(/\d/, '0') === nearest.replace(/\d/, '0');
  return distance(name, nearest) <= TYPO_LETTERS && !isSibling ? nearest : undefined;
}

export function unknownParameterMessage(name: string, parameters: ParameterTable): string {
  const known = Object.keys(parameters);
  const meant = known.find(candidate => parameters[candidate].alias === name);
  if (meant) return `parameter "${name}" stands in for "${meant}"; use that name.`;
  const suggestion = suggestName(name, known);
  return `unknown parameter "${name}" is ignored${suggestion ? `; use "${suggestion}"` : ''}.`;
}
