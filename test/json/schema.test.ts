import {readFileSync} from 'node:fs';
import {Ajv} from 'ajv';
import {choice, float} from 'lumanari/runtime';
import {sceneSchema} from 'lumanari/scene';
import {expect, test} from 'vitest';
import {blocksOf, PAGES} from '../docs/blocks.ts';
import {useDevice} from '../support/gpu.ts';

const context = useDevice({portable: true});

const sample = JSON.parse(readFileSync('test/files/version-1.json', 'utf8'));
const validatorOf = schema => new Ajv({strict: true, code: {optimize: false}}).compile(schema);

test('the schema in the package is that of the built-in renderers', async () => {
  const text = `${JSON.stringify(sceneSchema(context.anari), null, 1)}\n`;
  await expect(text).toMatchFileSnapshot('../../scene.schema.json');
});

test('it accepts the scenes in the docs', () => {
  const isValid = validatorOf(JSON.parse(readFileSync('scene.schema.json', 'utf8')));
  const scenes = PAGES.flatMap(page => blocksOf(page, ['json']))
    .filter(text => text.includes('"version"'))
    .map(text => JSON.parse(text));
  expect(scenes.length).toBeGreaterThan(2);
  expect(scenes.flatMap(scene => (isValid(scene) ? [] : isValid.errors))).toEqual([]);
});

test("a validator accepts the sample, refuses mistakes, and knows a runtime's parameters", () => {
  const {anari} = context;
  const parameters = {
    steps: float({description: 'Of the march.', default: 64, minimum: 1}),
    look: choice(['clay', 'glass'], {description: 'Of the surface.'})
  };
  anari.registerRenderer('march', () => undefined, {parameters});
  anari.registerRenderer('free', () => undefined);
  const isValid = validatorOf(sceneSchema(anari));
  expect([isValid(sample), isValid.errors]).toEqual([true, null]);

  const accepts = part => isValid({...sample, ...part});
  expect(accepts({renderer: {'@@type': 'march', steps: 2, look: 'clay'}})).toBe(true);
  expect(accepts({renderer: {'@@type': 'free', anything: {at: 'all'}}})).toBe(true);
  const mistakes = [
    {version: 2},
    {light: []},
    {renderer: {'@@type': 'march', steps: 0}},
    {renderer: {'@@type': 'march', look: 'wood'}},
    {renderer: {'@@type': 'nanite', steps: 2}},
    {materials: {a: {'@@type': 'physicallyBased', roughness: 2}}},
    {materials: {a: {'@@type': 'matte', color: [1, 0]}}},
    {materials: {a: {color: [1, 0, 0]}}},
    {surfaces: {a: {geometry: 'ball'}}},
    {instances: [{surface: 'ball'}]}
  ];
  expect(mistakes.filter(accepts)).toEqual([]);
});
