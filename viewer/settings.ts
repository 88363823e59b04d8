import type {ANARIDevice} from 'lumanari';

export type Settings = Record<string, unknown>;

/** The parameters that every renderer has. Both sides of a split view share them. */
export const PICTURE_PARAMETERS = [
  'exposure',
  'toneMapMode',
  'bloomIntensity',
  'bloomThreshold',
  'bloomRadius',
  'background',
  'ambientColor',
  'ambientRadiance',
  'fogColor',
  'fogDensity',
  'outputColorSpace'
];

/** A switch, a number, numbers between commas, or else the text. */
export function parseSetting(text: string): unknown {
  if (text === 'true' || text === 'false') return text === 'true';
  const numbers = text.split(',').map(part => (part.trim() ? Number(part) : Number.NaN));
  if (numbers.some(Number.isNaN)) return text;
  return numbers.length === 1 ? numbers[0] : numbers;
}

/** The settings in an address whose names begin with `prefix`, without it. */
export function settingsIn(query: URLSearchParams, prefix = ''): Settings {
  const entries = [...query].filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(
    entries.map(([name, text]) => [name.slice(prefix.length), parseSetting(text || 'true')])
  );
}

export function only(settings: Settings, names: readonly string[]): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([name]) => names.includes(name)));
}

/** Those that are a renderer's own. A choice, such as a debug view, may be only another's. */
export function ownSettings(anari: ANARIDevice, subtype: string, settings: Settings): Settings {
  const isOwn = ([name, value]: [string, unknown]) => {
    const info = anari.getParameterInfo('renderer', subtype, name);
    return (
      info && !PICTURE_PARAMETERS.includes(name) && (info.values?.includes(value as string) ?? true)
    );
  };
  return Object.fromEntries(Object.entries(settings).filter(isOwn));
}
