import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';

const context = useDevice({portable: true});

const TYPES = [
  'array',
  'geometry',
  'material',
  'sampler',
  'surface',
  'group',
  'instance',
  'world',
  'light',
  'camera',
  'renderer',
  'frame'
];
const INTRODUCTION = `# Parameters

Every object also takes a \`name\`, for messages. This page is made from the parameter tables; after changing one, run
\`npm test -- test/device/reference --update\`.
`;

const code = value =>
  `\`${JSON.stringify(value, (_, part) => (typeof part === 'number' ? Number(part.toPrecision(9)) : part))}\``;

function rowOf(name, info) {
  const {type, description, required, minimum, maximum, values} = info;
  const range =
    minimum === undefined
      ? ''
      : maximum === undefined
        ? `, from ${minimum}`
        : `, ${minimum} to ${maximum}`;
  const kind = values ? values.map(code).join(', ') : type.replaceAll('|', 'or') + range;
  const fallback = required
    ? 'Required'
    : info.default === undefined
      ? ''
      : info.default.length === 16
        ? 'Identity'
        : code(info.default);
  return `| \`${name}\` | ${kind} | ${fallback} | ${description} |\n`;
}

function sectionOf(anari, type, subtype) {
  const {description, parameters} = anari.getObjectInfo(type, subtype);
  const rows = parameters
    .filter(name => name !== 'name')
    .map(name => rowOf(name, anari.getParameterInfo(type, subtype, name)));
  const isOnly = subtype === 'default' && anari.getObjectSubtypes(type).length === 1;
  const heading = `${type[0].toUpperCase()}${type.slice(1)}${isOnly ? '' : ` \`${subtype}\``}`;
  return `\n## ${heading}\n\n${description}\n\n| Parameter | Type | Default | Meaning |\n|---|---|---|---|\n${rows.join('')}`;
}

test('the parameter reference is what introspection says', async () => {
  const {anari} = context;
  const sections = TYPES.flatMap(type =>
    anari.getObjectSubtypes(type).map(subtype => sectionOf(anari, type, subtype))
  );
  await expect(INTRODUCTION + sections.join('')).toMatchFileSnapshot('../../docs/parameters.md');
});
