// Files for the viewer, and ways to work its page.

import {MIDDLE} from './browser.ts';

/** An upright square in the plane z = 0, with a colour at all of its corners. */
export function squarePly([red, green, blue]) {
  const corners = ['-1 -1', '1 -1', '1 1', '-1 1'].map(xy => `${xy} 0 ${red} ${green} ${blue}`);
  return [
    'ply',
    'format ascii 1.0',
    'element vertex 4',
    ...['x', 'y', 'z'].map(name => `property float ${name}`),
    ...['red', 'green', 'blue'].map(name => `property uchar ${name}`),
    'element face 1',
    'property list uchar int vertex_indices',
    'end_header',
    ...corners,
    '4 0 1 2 3\n'
  ].join('\n');
}

/** An unlit glTF triangle, whose pixels are known without a lighting model. It may slide 10 units in 10 s. */
export function unlitGltf(color, {moves = false} = {}) {
  const positions = Buffer.from(
    Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 10, 0, 0, 0, 10, 0, 0).buffer
  );
  return JSON.stringify({
    asset: {version: '2.0'},
    extensionsUsed: ['KHR_materials_unlit'],
    scenes: [{nodes: [0]}],
    nodes: [{mesh: 0, name: 'Sail'}],
    ...(moves && {
      animations: [
        {
          name: 'Slide',
          samplers: [{input: 1, output: 2}],
          channels: [{sampler: 0, target: {node: 0, path: 'translation'}}]
        }
      ]
    }),
    meshes: [{primitives: [{attributes: {POSITION: 0}, material: 0}]}],
    materials: [
      {
        pbrMetallicRoughness: {baseColorFactor: [...color, 1]},
        extensions: {KHR_materials_unlit: {}}
      }
    ],
    accessors: [
      {bufferView: 0, componentType: 5126, count: 3, type: 'VEC3'},
      {bufferView: 0, byteOffset: 36, componentType: 5126, count: 2, type: 'SCALAR'},
      {bufferView: 0, byteOffset: 44, componentType: 5126, count: 2, type: 'VEC3'}
    ],
    bufferViews: [{buffer: 0, byteLength: 68}],
    buffers: [
      {byteLength: 68, uri: `data:application/gltf-buffer;base64,${positions.toString('base64')}`}
    ]
  });
}

/** A small window has no room to show the title. */
export const titled = (page, name) =>
  page.waitForSelector(`#title:text-is("${name}")`, {state: 'attached'});

export const rowOf = (page, name) => page.locator(`dt:text-is("${name}") + dd`).textContent();

/** Of controls with one label, the last belongs to the second view or to a later folder. */
export const controlOf = (page, label, which = 'first') =>
  page
    .locator('.tp-lblv', {has: page.getByText(label, {exact: true})})
    .locator('select, input')
    [which]();

/** Also works controls that a small window has no room for. */
export function setControl(page, label, value, which?) {
  return controlOf(page, label, which).evaluate((control, value) => {
    if (typeof value === 'boolean') control.checked = value;
    else if (control.options)
      control.selectedIndex = [...control.options].findIndex(({text}) => text === value);
    else control.value = value;
    control.dispatchEvent(new Event('change'));
  }, value);
}

export function slide(page, selector, value) {
  return page.locator(selector).evaluate((slider, value) => {
    slider.value = value;
    slider.dispatchEvent(new Event('input'));
  }, value);
}

export const useTool = (page, name) =>
  page.getByRole('button', {name, exact: true}).dispatchEvent('click');

export const choose = (page, name, contents) =>
  page.setInputFiles('#files', {name, mimeType: '', buffer: Buffer.from(contents)});

/** From the middle to the right, and past the window's edge if need be. */
export async function drag(page, pixels) {
  const [x, y] = MIDDLE;
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + pixels, y);
  await page.mouse.up();
}

export async function typeScene(page, text) {
  await page.locator('.cm-content').focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}
