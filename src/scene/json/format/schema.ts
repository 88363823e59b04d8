import {toJsonSchema} from '@valibot/to-json-schema';
import type {ANARIDevice} from 'lumanari';
import {motion} from './animation.ts';
import {sceneFormat} from './description.ts';
import {checkedNumbers} from './values.ts';

/**
 * The JSON Schema (draft 7) of scene descriptions, with the renderers that are registered now.
 *
 * @example
 * await writeFile('scene.schema.json', JSON.stringify(sceneSchema(anari)));
 */
export function sceneSchema(anari: ANARIDevice): Record<string, unknown> {
  const {$schema, ...schema} = toJsonSchema(sceneFormat(anari), {
    definitions: {numbers: checkedNumbers, motion},
    // Neither refuses anything that JSON can hold.
    ignoreActions: ['finite', 'normalize']
  });
  return {$schema, title: 'lumanari scene', ...schema};
}
