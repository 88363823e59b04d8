import type {ANARIDevice, ObjectType} from 'lumanari';
import * as v from 'valibot';
import {type Path, SceneError} from '../errors.ts';
import {RESERVED_IDS, respelled, tablesOf} from '../tables.ts';
import {SCENE_VERSION, type SceneDescription, sceneFormat} from './description.ts';
import type {Entry} from './values.ts';

type Issue = v.BaseIssue<unknown>;

const KEYED_SECTIONS = [
  'models',
  'arrays',
  'geometries',
  'textures',
  'materials',
  'surfaces',
  'groups',
  'nodes'
];

/** By the type of an issue. */
const DEMANDS: Record<string, string> = {
  number: 'a number',
  finite: 'a finite number',
  integer: 'a whole number',
  string: 'a string',
  boolean: 'true or false',
  array: 'a list',
  min_value: 'at least #',
  max_value: 'at most #',
  gt_value: 'greater than #',
  record: 'an object'
};

function phraseOf({type, requirement, received}: Issue): string {
  if (type === 'non_empty') return 'it must not be empty';
  if (type === 'length') return `it must be ${requirement} numbers, not ${received}`;
  const demand = DEMANDS[type]?.replace('#', String(requirement));
  const found = {Array: 'a list', Object: 'an object'}[received] ?? received.slice(0, 80);
  return demand ? `it must be ${demand}, not ${found}` : `it cannot be ${found}`;
}

function isObject(value: unknown): value is Entry {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Of the forms that a list may take, the one that got furthest names the item at fault. */
function errorOf(issue: Issue, above: Path = []): SceneError {
  const path = [...above, ...(issue.path ?? []).map(({key}) => key as string | number)];
  const reach = ({
    path = [],
    issues = []
  }: {
    path?: Issue['path'] | [];
    issues?: readonly Issue[];
  }): number =>
    issues.reduce(
      (most, inner) => Math.max(most, reach(inner)),
      path.length && Number(path[0]?.key) * 2 + path.length
    );
  const [furthest] = [...(issue.issues ?? [])].sort((one, other) => reach(other) - reach(one));
  return furthest && reach(furthest) > 0
    ? errorOf(furthest, path)
    : new SceneError(path, issue.message);
}

function checkVersion({version}: Entry): void {
  if (version === SCENE_VERSION) return;
  const isNewer = Number.isInteger(version) && (version as number) > SCENE_VERSION;
  throw new SceneError(
    ['version'],
    isNewer
      ? `the scene is of version ${version}, and this release reads up to ${SCENE_VERSION}; upgrade lumanari`
      : `a scene must have "version": ${SCENE_VERSION}`
  );
}

/** A record's schema would take a list's indices for ids, and skip reserved ones unseen. */
function checkIds(section: unknown, key: string): void {
  if (Array.isArray(section)) {
    throw new SceneError([key], 'it must be an object of entries by id, not a list');
  }
  const reserved = isObject(section) && RESERVED_IDS.find(id => Object.hasOwn(section, id));
  if (reserved) throw new SceneError([key, reserved], 'JavaScript reserves it; choose another id');
}

/** Gives parameters that are spelled as in @luma.gl/anari their names here, with a warning. */
function respellEntries(anari: ANARIDevice, input: Entry): Entry {
  const tables = tablesOf(anari);
  const respellEntry = (type: ObjectType, entry: unknown, path: Path) => {
    if (!isObject(entry)) return entry;
    const subtype = entry['@@type'] ?? '';
    if (!anari.getObjectSubtypes(type).includes(subtype)) return entry;
    if (anari.getObjectInfo(type, subtype).open) return entry;
    const renamed = Object.entries(entry).map(([key, value]) => {
      const name = respelled(tables(type, subtype), key);
      if (!name || name in entry) return [key, value];
      const {message} = new SceneError([...path, key], `it is read as "${name}"; use that name`);
      anari.report({severity: 'warning', message});
      return [name, value];
    });
    return Object.fromEntries(renamed);
  };
  const {materials, lights, renderer} = input;
  const respelt = {...input};
  if (renderer) respelt.renderer = respellEntry('renderer', renderer, ['renderer']);
  if (Array.isArray(lights)) {
    respelt.lights = lights.map((light, index) => respellEntry('light', light, ['lights', index]));
  }
  if (isObject(materials)) {
    respelt.materials = Object.fromEntries(
      Object.entries(materials).map(([id, material]) => [
        id,
        respellEntry('material', material, ['materials', id])
      ])
    );
  }
  return respelt;
}

/** Checks the shape of a description, and copies it. What its ids name is checked as it is built. */
export function validate(anari: ANARIDevice, input: unknown): SceneDescription {
  if (!isObject(input)) throw new SceneError([], 'a scene must be an object');
  // First, since the keys of a later version would only be reported as unknown.
  checkVersion(input);
  for (const key of KEYED_SECTIONS) checkIds(input[key], key);
  const result = v.safeParse(sceneFormat(anari), respellEntries(anari, input), {message: phraseOf});
  if (result.success) return result.output;
  // A misspelt key is the cause of the required one that is missing.
  throw errorOf(result.issues.find(({expected}) => expected === 'never') ?? result.issues[0]);
}
