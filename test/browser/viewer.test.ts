import {expect, test} from 'vitest';
import {describeInChromium, PLAIN, screenshot, useVite, VIEWER, VIEWPORT} from './browser.ts';

/** An upright square in the plane z = 0, with a colour at all of its corners. */
function squarePly([red, green, blue]) {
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

/** An unlit glTF triangle, whose pixels are known without a lighting model. */
function unlitGltf(color) {
  const positions = Buffer.from(Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0).buffer);
  return JSON.stringify({
    asset: {version: '2.0'},
    extensionsUsed: ['KHR_materials_unlit'],
    scenes: [{nodes: [0]}],
    nodes: [{mesh: 0}],
    meshes: [{primitives: [{attributes: {POSITION: 0}, material: 0}]}],
    materials: [
      {
        pbrMetallicRoughness: {baseColorFactor: [...color, 1]},
        extensions: {KHR_materials_unlit: {}}
      }
    ],
    accessors: [{bufferView: 0, componentType: 5126, count: 3, type: 'VEC3'}],
    bufferViews: [{buffer: 0, byteLength: 36}],
    buffers: [
      {byteLength: 36, uri: `data:application/gltf-buffer;base64,${positions.toString('base64')}`}
    ]
  });
}

const LINEAR_COLOR = [0.5, 0.18, 0.05];
const srgbByte = value => 255 * (1.055 * value ** (1 / 2.4) - 0.055);
const isRed = ([red, green]) => red > green + 40;
const redCount = ({pixels}) => pixels.filter(isRed).length;
const redWidth = ({at, width, height}) =>
  Array.from({length: width}, (_, x) => at(x, height / 2)).filter(isRed).length;

function expectColor(pixel, linear) {
  for (const [channel, value] of linear.entries()) {
    expect(Math.abs(pixel[channel] - srgbByte(value))).toBeLessThan(1.5);
  }
}

const rowOf = (page, name) => page.locator(`dt:text-is("${name}") + dd`).textContent();
const controlOf = (page, label) =>
  page
    .locator('.tp-lblv', {has: page.getByText(label, {exact: true})})
    .locator('select:visible, input:visible');

async function setControl(page, label, value) {
  const control = controlOf(page, label);
  if (typeof value === 'string') return control.selectOption(value, {force: true});
  await control.fill(`${value}`, {force: true});
  await control.press('Enter');
}

const choose = (page, name, text) =>
  page.setInputFiles('#files', {name, mimeType: '', buffer: Buffer.from(text)});

async function drag(page, fromX, toX) {
  await page.mouse.move(fromX, 100);
  await page.mouse.down();
  await page.mouse.move(toX, 100);
  await page.mouse.up();
}

describeInChromium('the viewer', open => {
  const site = useVite('development', () => ({root: VIEWER}));

  async function openModel(text, {query = PLAIN, ...options} = {}) {
    const model = `data:application/octet-stream;base64,${btoa(text)}`;
    const page = await open(`${site.url}?${query}&model=${encodeURIComponent(model)}`, options);
    await page.waitForSelector('#title:not(:empty)', {state: 'attached'});
    // At this size the cards cover the canvas.
    await page.addStyleTag({content: '.overlay {pointer-events: none}'});
    return page;
  }

  let shared;
  let modelCount = 0;

  /** Most tests use one page, since each compiles its shaders anew. */
  async function showModel(text) {
    shared ??= openModel(squarePly([0, 0, 0]), {isShared: true, hasTouch: true});
    const page = await shared;
    await page.setViewportSize(VIEWPORT);
    await setControl(page, 'Renderer', 'nanite');
    await setControl(page, 'Tone map', 'pbrNeutral');
    await setControl(page, 'Exposure', 0);
    const name = `model ${++modelCount}`;
    await choose(page, name, text);
    await page.waitForSelector(`#title:text-is("${name}")`, {state: 'attached'});
    return page;
  }

  test('shows the demo scene, its statistics and a debug view', async () => {
    const page = await open(`${site.url}?${PLAIN}`);
    const shaded = await screenshot(page, 'knots');
    const share = isColor => shaded.pixels.filter(isColor).length / shaded.pixels.length;
    expect(share(([red, , blue]) => red > blue + 60)).toBeGreaterThan(0.03);
    expect(share(([red, green]) => green > red + 40)).toBeGreaterThan(0.03);
    expect(await rowOf(page, 'Placements')).toBe('26');
    expect(await rowOf(page, 'Scene triangles')).toBe('3.24M');
    expect(Number.parseFloat(await rowOf(page, 'cull'))).toBeGreaterThan(0);

    await setControl(page, 'Debug view', 'clusters');
    const {pixels} = await screenshot(page, 'knots-clusters');
    const changed = pixels.filter((pixel, index) => `${pixel}` !== `${shaded.pixels[index]}`);
    expect(changed.length / pixels.length).toBeGreaterThan(0.3);
  });

  test('orbits, zooms, picks and resizes', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    const start = await screenshot(page, 'square');

    await page.mouse.click(160, 100);
    const position = (await rowOf(page, 'Position')).split(', ').map(Number);
    expect(Math.hypot(...position)).toBeLessThan(0.03);

    // The view starts 24.2° to the right of the square's normal, and turns 0.006 radians a pixel.
    await drag(page, 260, 260 - 191);
    expect(redCount(await screenshot(page, 'square-edge-on'))).toBeLessThan(redCount(start) / 100);
    // A drag is no click, so the square is still what is picked.
    expect(await page.locator('#picked dd').count()).toBeGreaterThan(0);
    await drag(page, 260 - 191, 260);
    expect(redCount(await screenshot(page, 'square-turned-back'))).toBe(redCount(start));

    await page.mouse.wheel(0, 200);
    const zoomed = await screenshot(page, 'square-zoomed');
    expect(redCount(zoomed) / redCount(start)).toBeLessThan(0.75);

    await page.setViewportSize({width: 400, height: 400});
    const resized = await screenshot(page, 'square-resized');
    expect(await page.$eval('canvas', ({width, height}) => [width, height])).toEqual([400, 400]);
    expect(redCount(resized) / redCount(zoomed) / 4).toBeCloseTo(1, 1);
  });

  test('switches renderers, each with debug views of its own', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    const optionsOf = label => controlOf(page, label).locator('option').allTextContents();
    const lit = await screenshot(page, 'square-nanite');
    expect(await optionsOf('Debug view')).toContain('overdraw');

    await setControl(page, 'Renderer', 'debugNormals');
    const [red, green, blue] = (await screenshot(page, 'square-normals')).at(160, 100);
    expect([red, blue]).toEqual([green, 255]);

    await setControl(page, 'Renderer', 'raytrace');
    expect(await optionsOf('Debug view')).toContain('traversalCost');
    const traced = await screenshot(page, 'square-raytrace');
    expect(redCount(traced) / redCount(lit)).toBeCloseTo(1, 1);
    expect(Math.abs(traced.at(160, 100)[0] - lit.at(160, 100)[0])).toBeLessThan(8);
  });

  test('zooms with a pinch', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    const start = await screenshot(page, 'square-before-pinch');
    const session = await page.context().newCDPSession(page);
    const touch = (type, xs) =>
      session.send('Input.dispatchTouchEvent', {type, touchPoints: xs.map(x => ({x, y: 100}))});
    await touch('touchStart', [80, 240]);
    await touch('touchMove', [120, 200]);
    await touch('touchEnd', []);
    const pinched = await screenshot(page, 'square-pinched');
    expect(redWidth(pinched) / redWidth(start)).toBeCloseTo(0.5, 1);
  });

  test.each([
    ['an ordinary', '', /8unorm standard/],
    // This page alone has every effect on, as by default.
    ['an HDR', 'hdr', /rgba16float extended/]
  ])('shows exact mid-tones on %s canvas', async (_, query, configuration) => {
    const page = await (query ? openModel : showModel)(unlitGltf(LINEAR_COLOR), {query});
    await setControl(page, 'Tone map', 'none');
    expectColor((await screenshot(page, `unlit${query}`)).at(160, 100), LINEAR_COLOR);
    const actual = await page.$eval('canvas', canvas => {
      const {format, toneMapping} = canvas.getContext('webgpu').getConfiguration();
      return `${format} ${toneMapping.mode}`;
    });
    expect(actual).toMatch(configuration);

    await setControl(page, 'Exposure', -1);
    const halved = LINEAR_COLOR.map(value => value / 2);
    expectColor((await screenshot(page, `unlit-darker${query}`)).at(160, 100), halved);
  });

  test('opens dropped and chosen files, and keeps its scene after a bad one', async () => {
    const page = await showModel(squarePly([0, 0, 255]));
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      const obj = 'mtllib a.mtl\nusemtl green\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n';
      transfer.items.add(new File(['newmtl green\nKd 0 0.8 0\n'], 'a.mtl'));
      transfer.items.add(new File([obj], 'a.obj'));
      return transfer;
    });
    await page.dispatchEvent('canvas', 'drop', {dataTransfer});
    await page.waitForSelector('#title:text-is("a.obj")');
    const [red, green] = (await screenshot(page, 'dropped')).at(160, 100);
    expect(green).toBeGreaterThan(red + 80);

    await choose(page, '<b>red.ply', squarePly([255, 0, 0]));
    await page.waitForSelector('#title:text-is("<b>red.ply")');
    await choose(page, 'notes.txt', 'Not a model.');
    await page.waitForSelector('#message[data-severity=error]');
    expect(await page.textContent('#message')).toContain('notes.txt');
    expect(isRed((await screenshot(page, 'chosen')).at(160, 100))).toBe(true);
  });

  test('says so where WebGPU is missing', async () => {
    const page = await open(site.url, {beforeLoad: 'delete Navigator.prototype.gpu'});
    expect(await page.textContent('.failed #message')).toContain('needs WebGPU');
  });
});
