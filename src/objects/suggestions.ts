import {closest, distance} from 'fastest-levenshtein';
import {respell} from '../common/respellings.ts';
import type {ParameterTable} from './parameter.ts';

/** Names that differ by more letters than this, or only by a number, mean different things. */
const TYPO_LETTERS = 2;

/** The known name that `name` most likely stands for. */
export function suggestName(name: string, known: string[]): string | undefined {
  const respelling = respell(name, known);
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
