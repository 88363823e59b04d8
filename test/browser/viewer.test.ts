import {readFileSync} from 'node:fs';
import {transformSync} from 'esbuild';
import {decode} from 'fast-png';
import {buildClusters, encodeClusters, openClusters} from 'lumanari/clusters';
import {expect, onTestFinished, test} from 'vitest';
import {parametricMesh} from '../../examples/scenes/meshes.ts';
import {serveViewer} from '../../src/node/commands/view/server.ts';
import {folderWith} from '../scene/files.ts';
import {hdrFile} from '../scene/images.ts';
import {serveFiles} from '../support/file-server.ts';
import {gate} from '../support/gate.ts';
import {srgbFromLinear} from '../support/numbers.ts';
import {
  describeInChromium,
  MIDDLE,
  PLAIN,
  screenshot,
  settled,
  useVite,
  VIEWER,
  VIEWPORT
} from './browser.ts';
import {
  choose,
  controlOf,
  drag,
  rowOf,
  setControl,
  slide,
  squarePly,
  titled,
  typeScene,
  unlitGltf,
  useTool
} from './viewer-page.ts';

const LINEAR_COLOR = [0.5, 0.18, 0.05];
const srgbByte = value => 255 * srgbFromLinear(value);
const isRed = ([red, green]) => red > green + 40;
const redCount = ({pixels}) => pixels.filter(isRed).length;
const redWidth = ({at, width, height}) =>
  Array.from({length: width}, (_, x) => at(x, height / 2)).filter(isRed).length;

function expectColor(pixel, linear) {
  for (const [channel, value] of linear.entries()) {
    expect(Math.abs(pixel[channel] - srgbByte(value))).toBeLessThan(1.5);
  }
}

/** Runs in the page: counts its submissions, and keeps its last device. */
function watchGpu() {
  const {submit} = GPUQueue.prototype;
  window.submissionCount = 0;
  GPUQueue.prototype.submit = function (commands) {
    window.submissionCount++;
    return submit.call(this, commands);
  };
  const {requestDevice} = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    window.device = await requestDevice.call(this, descriptor);
    return window.device;
  };
}

const unlitScene = color => ({
  version: 1,
  camera: {'@@type': 'perspective', position: [0, 4, 0.01]},
  renderer: {'@@type': 'nanite', toneMapMode: 0},
  geometries: {tile: {'@@type': 'quad', width: 2}},
  materials: {ink: {'@@type': 'physicallyBased', unlit: true, baseColor: color}},
  surfaces: {tile: {geometry: 'tile', material: 'ink'}}
});

const WHITE_WALL = {
  version: 1,
  geometries: {wall: {'@@type': 'triangle', 'vertex.position': [-1, -1, 0, 1, -1, 0, 0, 1, 0]}},
  materials: {chalk: {'@@type': 'matte', color: [1, 1, 1]}},
  surfaces: {wall: {geometry: 'wall', material: 'chalk'}}
};

describeInChromium('the viewer', open => {
  const site = useVite('production', () => ({root: VIEWER}));

  async function openModel(text, {query = PLAIN, ...options} = {}) {
    const model = `data:application/octet-stream;base64,${btoa(text)}`;
    const page = await open(`${site.url}?${query}&model=${encodeURIComponent(model)}`, options);
    await page.waitForSelector('#title:not(:empty)', {state: 'attached'});
    // At this size the controls cover the canvas.
    await page.addStyleTag({content: 'body :not(canvas) {pointer-events: none !important}'});
    return page;
  }

  let shared;
  let modelCount = 0;

  /** Most tests use one page, since each compiles its shaders anew. */
  async function showModel(text) {
    shared ??= openModel(squarePly([0, 0, 0]), {
      query: `${PLAIN}&historySampleLimit=2&denoise=false&adaptiveResolution=false`,
      beforeLoad: watchGpu,
      isShared: true,
      hasTouch: true
    });
    const page = await shared;
    await page.setViewportSize(VIEWPORT);
    await setControl(page, 'Renderer', 'nanite');
    const name = `model ${++modelCount}`;
    await choose(page, name, text);
    await titled(page, name);
    return page;
  }

  test('shows the demo scene and its statistics', async () => {
    const page = await open(`${site.url}?${PLAIN}&pixelError=4`);
    const shaded = await screenshot(page, 'knots');
    const share = isColor => shaded.pixels.filter(isColor).length / shaded.pixels.length;
    expect(share(([red, , blue]) => red > blue + 60)).toBeGreaterThan(0.03);
    expect(share(([red, green]) => green > red + 40)).toBeGreaterThan(0.03);
    expect(await rowOf(page, 'Placements')).toBe('26');
    expect(await rowOf(page, 'Triangles')).toBe('3.24M');
    expect(Number.parseFloat(await rowOf(page, 'Cull'))).toBeGreaterThan(0);
  });

  test('shows the same picture after the GPU is lost', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    const before = await screenshot(page, 'before the loss');
    await page.evaluate(() => window.device.destroy());
    await page.getByText('the scene has been restored').waitFor({state: 'attached'});
    expect(redCount(before)).toBeGreaterThan(0);
    expect((await screenshot(page, 'after the loss')).pixels).toEqual(before.pixels);
  });

  test('orbits, zooms, picks and resizes', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    // An odd size has a pixel in its very middle.
    await page.setViewportSize({width: 97, height: 61});
    await settled(page);
    await page.mouse.click(...MIDDLE);
    const position = (await rowOf(page, 'Position')).split(', ').map(Number);
    expect(Math.hypot(...position)).toBeLessThan(0.03);
    await page.setViewportSize(VIEWPORT);
    const start = await screenshot(page, 'square');

    // The view starts 24.2° to the right of the square's normal, and turns 0.006 radians a pixel.
    await drag(page, -191);
    expect(redCount(await screenshot(page, 'square-edge-on'))).toBeLessThan(redCount(start) / 100);
    // A drag is no click, so the square is still what is picked.
    expect(await page.locator('#picked dd').count()).toBeGreaterThan(0);
    await drag(page, 191);
    expect(redCount(await screenshot(page, 'square-turned-back'))).toBe(redCount(start));

    await page.mouse.move(...MIDDLE);
    await page.mouse.wheel(0, 200);
    const zoomed = await screenshot(page, 'square-zoomed');
    expect(redCount(zoomed) / redCount(start)).toBeLessThan(0.75);

    await page.setViewportSize({width: 120, height: 120});
    const resized = await screenshot(page, 'square-resized');
    expect(await page.$eval('canvas', ({width, height}) => [width, height])).toEqual([120, 120]);
    expect(redCount(resized) / redCount(zoomed) / 4).toBeCloseTo(1, 1);
  });

  test('zooms with a pinch', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    const start = await screenshot(page, 'square-before-pinch');
    const session = await page.context().newCDPSession(page);
    const touch = (type, xs) =>
      session.send('Input.dispatchTouchEvent', {type, touchPoints: xs.map(x => ({x, y: 30}))});
    await touch('touchStart', [8, 88]);
    await touch('touchMove', [28, 68]);
    await touch('touchEnd', []);
    const pinched = await screenshot(page, 'square-pinched');
    expect(redWidth(pinched) / redWidth(start)).toBeCloseTo(0.5, 1);
  });

  test('stops drawing once nothing is left to refine, until something changes', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    const submissionsAtRest = () => settled(page).then(() => page.evaluate('submissionCount'));
    const count = await submissionsAtRest();
    await page.mouse.move(30, 30);
    for (let wait = 0; wait < 5; wait++) expect(await submissionsAtRest()).toBe(count);
    expect(await page.isHidden('#progress')).toBe(true);
    await page.mouse.wheel(0, 100);
    expect(await submissionsAtRest()).toBeGreaterThan(count);
  });

  test('flies: a drag turns where it stands, and keys move it', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    const pickAt = async (x = MIDDLE[0]) => {
      await settled(page);
      await page.evaluate(() => document.getElementById('picked').replaceChildren());
      await page.mouse.click(x, MIDDLE[1]);
      return Number(await rowOf(page, 'Distance'));
    };
    const distance = await pickAt();
    await useTool(page, 'Fly');
    onTestFinished(() => useTool(page, 'Fly'));
    // A turn of 0.18 radians to the right, in a view whose focal length is 95 pixels.
    await drag(page, 30);
    expect((await pickAt(MIDDLE[0] - 17)) / distance).toBeCloseTo(1, 1);
    await drag(page, -30);

    await page.keyboard.down('s');
    await page.waitForTimeout(100);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await page.keyboard.up('s');
    expect(await pickAt()).toBeGreaterThan(1.01 * distance);
    await page.keyboard.press('f');
    expect(await pickAt()).toBe(distance);
  });

  test('switches renderers, each with debug views of its own', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    const optionsOf = label => controlOf(page, label).locator('option').allTextContents();
    const lit = await screenshot(page, 'square-nanite');
    expect(await optionsOf('Renderer')).toEqual(expect.arrayContaining(['lumen', 'deferred']));
    await setControl(page, 'Debug view', 'clusters');
    expect((await screenshot(page, 'square-clusters')).middle).not.toEqual(lit.middle);

    await setControl(page, 'Renderer', 'debugNormals');
    const [red, green, blue] = (await screenshot(page, 'square-normals')).middle;
    expect([red, blue]).toEqual([green, 255]);

    await setControl(page, 'Renderer', 'raytrace');
    await page.waitForSelector('#progress-label:text-is("Preparing raytrace")');
    expect(await optionsOf('Debug view')).toContain('traversalCost');
    const traced = await screenshot(page, 'square-raytrace');
    expect(redCount(traced) / redCount(lit)).toBeCloseTo(1, 1);
    expect(Math.abs(traced.middle[0] - lit.middle[0])).toBeLessThan(8);
  });

  test('splits the view between two renderers, and saves that picture', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    await useTool(page, 'Split view');
    await setControl(page, 'Renderer', 'debugNormals', 'last');
    const split = await screenshot(page, 'split');
    expect(isRed(split.at(42, 30))).toBe(true);
    expect(split.at(54, 30)[2]).toBe(255);

    await slide(page, '#split', 40);
    const moved = await screenshot(page, 'split-moved');
    expect(moved.at(42, 30)[2]).toBe(255);
    const [saved] = await Promise.all([
      page.waitForEvent('download'),
      useTool(page, 'Save picture')
    ]);
    expect(saved.suggestedFilename()).toBe(`model ${modelCount}.png`);
    const {data} = decode(readFileSync(await saved.path()));
    const errors = moved.pixels.flatMap((pixel, at) =>
      pixel.map((value, channel) => Math.abs(value - data[4 * at + channel]))
    );
    expect(errors.filter(error => error > 1)).toEqual([]);

    await useTool(page, 'Split view');
    expect(isRed((await screenshot(page, 'split-closed')).at(54, 30))).toBe(true);
  });

  test('lights a model by the sun, and by a panorama that is opened', async () => {
    const page = await showModel(JSON.stringify(WHITE_WALL));
    await setControl(page, 'Tone map', 'none');
    await setControl(page, 'Ambient radiance', '0');
    await setControl(page, 'Elevation', 60);
    await setControl(page, 'Sun', 1);
    expectColor((await screenshot(page, 'sun')).middle, [Math.cos(Math.PI / 3) / Math.PI]);

    await setControl(page, 'Sun', 0);
    await choose(page, 'green.hdr', hdrFile(Array(8).fill(Array(16).fill([0, 128, 0, 128]))));
    await page.waitForSelector('option:text-is("green.hdr")', {state: 'attached'});
    await setControl(page, 'Strength', 0.5);
    const lit = await screenshot(page, 'panorama');
    await setControl(page, 'Environment', 'none');
    expectColor(lit.at(2, 2).slice(1, 2), [0.25]);
    expect(lit.middle[1]).toBeGreaterThan(lit.middle[0] + 80);
  });

  test('the address may keep its panorama from being the backdrop', async () => {
    const hdr = Buffer.from(hdrFile(Array(8).fill(Array(16).fill([0, 128, 0, 128]))));
    const environment = encodeURIComponent(
      `data:image/vnd.radiance;base64,${hdr.toString('base64')}`
    );
    const query = `renderer=default&backdrop=false&environment=${environment}`;
    const page = await openModel(squarePly([0, 0, 0]), {query});
    await page.waitForSelector('option:text-is("model")', {state: 'attached'});
    expect(await controlOf(page, 'As backdrop').isChecked()).toBe(false);
  });

  test('plays a clip, and holds the time that is chosen', async () => {
    const page = await showModel(unlitGltf([1, 0, 0], {moves: true}));
    expect(await page.textContent('#clip')).toBe('Slide');
    await page.waitForFunction(() => document.getElementById('time').valueAsNumber > 0.1);
    await slide(page, '#time', 0);
    await settled(page);
    await page.mouse.click(...MIDDLE);
    expect(await rowOf(page, 'Picked')).toBe('Sail');
    await slide(page, '#time', 2);
    expect(isRed((await screenshot(page, 'slid')).middle)).toBe(false);
    expect(await page.textContent('#clock')).toBe('2.00 / 10.00 s');
  });

  test('applies edits of a JSON scene, and keeps the last good one', async () => {
    const page = await showModel(JSON.stringify(unlitScene(LINEAR_COLOR)));
    expectColor((await screenshot(page, 'scene')).middle, LINEAR_COLOR);
    await useTool(page, 'Edit JSON');
    const edited = JSON.stringify(unlitScene([0.1, 0.2, 0.7]));
    await typeScene(page, edited);
    await page.waitForSelector('#editor-status:text-is("Applied: 1 object changed.")');
    await typeScene(page, edited.replace('baseColor', 'baseColour'));
    await page.waitForSelector('#editor-status[data-severity=error]');
    expect(await page.textContent('#editor-status')).toMatch(/baseColour.*"baseColor"/);
    await useTool(page, 'Edit JSON');
    expectColor((await screenshot(page, 'scene-edited')).middle, [0.1, 0.2, 0.7]);
  });

  test('edits a model as a scene that names it', async () => {
    const page = await showModel(squarePly([255, 0, 0]));
    await useTool(page, 'Edit JSON');
    const text = await page.locator('.cm-content:has-text("models")').innerText();
    const scene = JSON.parse(text);
    scene.instances[0].position = [0, 0, 0, 3, 0, 0, 6, 0, 0];
    await typeScene(page, JSON.stringify(scene));
    await page.waitForSelector('#editor-status:has-text("Applied")');
    await useTool(page, 'Edit JSON');
    expect(isRed((await screenshot(page, 'model-edited')).middle)).toBe(true);
    expect(await rowOf(page, 'Placements')).toBe('3');
  });

  test.each([
    ['an ordinary', '', /8unorm standard/],
    ['an HDR', 'hdr', /rgba16float extended/]
  ])('shows exact mid-tones on %s canvas', async (_, query, configuration) => {
    const page = await (query ? openModel : showModel)(unlitGltf(LINEAR_COLOR), {
      query: `${PLAIN}&hdr`
    });
    await setControl(page, 'Tone map', 'none');
    expectColor((await screenshot(page, `unlit${query}`)).middle, LINEAR_COLOR);
    const actual = await page.$eval('canvas', canvas => {
      const {format, toneMapping} = canvas.getContext('webgpu').getConfiguration();
      return `${format} ${toneMapping.mode}`;
    });
    expect(actual).toMatch(configuration);

    await setControl(page, 'Exposure', -1);
    const halved = LINEAR_COLOR.map(value => value / 2);
    expectColor((await screenshot(page, `unlit-darker${query}`)).middle, halved);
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
    await titled(page, 'a.obj');
    const [red, green] = (await screenshot(page, 'dropped')).middle;
    expect(green).toBeGreaterThan(red + 80);

    await choose(page, '<b>red.ply', squarePly([255, 0, 0]));
    await titled(page, '<b>red.ply');
    await choose(page, '<b>notes.txt', 'Not a model.');
    await page.waitForSelector('#messages [data-severity=error]');
    expect(await page.textContent('#messages')).toContain('<b>notes.txt');
    expect(isRed((await screenshot(page, 'chosen')).middle)).toBe(true);
  });

  test('says so when a dropped file cannot be read at all', async () => {
    const page = await showModel(squarePly([0, 0, 255]));
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['{}'], 'gone.json'));
      File.prototype.text = () => {
        delete File.prototype.text;
        return Promise.reject(new Error('The file has moved.'));
      };
      return transfer;
    });
    await page.dispatchEvent('canvas', 'drop', {dataTransfer});
    await page.waitForSelector('#messages [data-severity=error]');
    expect(await page.textContent('#messages')).toContain('The file has moved.');
  });

  test('streams a .clusters file: coarse before any page has come, then sharp', async () => {
    const ripples = parametricMesh(300, 300, (u, v) => [
      u,
      v,
      0.02 * Math.sin(40 * u) * Math.sin(30 * v)
    ]);
    const file = await encodeClusters({meshes: [await buildClusters(ripples)]});
    const server = await serveFiles({'ripples.clusters': file});
    onTestFinished(() => server.close());
    const url = server.url('ripples.clusters');

    // The requests that opening takes are held back apart from the rest.
    await openClusters(url);
    const openingCount = server.requests.splice(0).length;
    const [opening, pages] = [gate(), gate()];
    server.behave = ({index}) => ({delay: (index < openingCount ? opening : pages).passed});

    const page = await open(`${site.url}?${PLAIN}&model=${url}`);
    await page.waitForSelector('#progress-label:text("Loading ripples.clusters")');
    opening.open();
    await page.waitForSelector('dt:text-is("Triangles") + dd:text-is("180K")', {state: 'attached'});
    await page.waitForSelector('#progress-label:text-is("Streaming")');
    const coarse = await screenshot(page, 'streamed-coarse', {isSettled: false});
    pages.open();
    const sharp = await screenshot(page, 'streamed');

    const shadeCount = pixels => new Set(pixels.map(String)).size;
    const [coarseModel, sharpModel] = [coarse, sharp].map(({pixels}) =>
      pixels.filter(([red]) => red > 70)
    );
    expect(sharpModel.length).toBeGreaterThan(0.25 * sharp.pixels.length);
    expect(coarseModel.length).toBeGreaterThan(0.2 * coarse.pixels.length);
    expect(shadeCount(sharpModel)).toBeGreaterThan(2 * shadeCount(coarseModel));
    expect(server.requests.length).toBeGreaterThan(openingCount);
    // A request that was held back for long has been given up, and has no status.
    expect(new Set(server.requests.flatMap(({status}) => status ?? []))).toEqual(new Set([206]));
    expect(server.bytesServed).toBeLessThan(file.length / 2);
  });

  test('as `lumanari view` serves it, draws a scene with a custom runtime', async () => {
    const example = readFileSync(
      new URL('../../examples/ray-marching.ts', import.meta.url),
      'utf8'
    );
    const pathOf = folderWith({
      'runtime.js': transformSync(example, {loader: 'ts'}).code,
      'twin centres.bin': new Uint8Array(Float32Array.of(-1.05, 0, 0, 1.05, 0, 0).buffer),
      'twins.json': JSON.stringify({
        version: 1,
        camera: {'@@type': 'perspective', position: [0, 0, 4]},
        renderer: {'@@type': 'rayMarch', blend: 1, ambientRadiance: 1, temporalAntialiasing: false},
        arrays: {centres: {source: 'twin%20centres.bin'}},
        geometries: {twins: {'@@type': 'sphere', 'vertex.position': 'centres'}},
        materials: {red: {'@@type': 'matte', color: [0.8, 0, 0]}},
        surfaces: {twins: {geometry: 'twins', material: 'red'}}
      })
    });
    const server = await serveViewer(pathOf('twins.json'), {
      page: site.built,
      runtime: pathOf('runtime.js')
    });
    onTestFinished(() => server.close());
    const page = await open(server.url);
    expect(isRed((await screenshot(page, 'melted')).middle)).toBe(true);
    await setControl(page, 'Blend', '0');
    expect(isRed((await screenshot(page, 'apart')).middle)).toBe(false);
  });

  test('says so where WebGPU is missing', async () => {
    const page = await open(site.url, {beforeLoad: 'delete Navigator.prototype.gpu'});
    expect(await page.textContent('.failed #reason')).toContain('needs WebGPU');
  });
});
