import {
  ClusterPipeline,
  ClusterRasterizer,
  ClusterTarget,
  Gpu,
  Passes,
  readBuffer,
  SceneCache,
  ViewBuffer,
  viewOf
} from 'lumanari/runtime';
import {expect, test} from 'vitest';
import {describeOnBothDevices} from '../support/gpu.ts';
import {castRays} from '../support/ray-cast.ts';
import {countWhere, lookingAt, worldOf} from '../support/scenes.ts';
import {blob, cube, placed} from '../support/shapes.ts';

const SIDE = 24;
const ACROSS = 18;
const objects = [
  {mesh: blob(6), transforms: [placed({at: [0, 0.8, 0]})]},
  {mesh: cube(), transforms: [placed({at: [0, -1, 0], scale: [2, 0.2, 1]})]}
];
const cameras = Array.from({length: ACROSS * ACROSS}, (_, index) => ({
  ...lookingAt([4 * Math.sin(index), 0.3 * (index % 7), 4 * Math.cos(index)]),
  ...(index % 2 && {height: 4})
}));

/** A runtime of public parts alone, which draws the depth of all the cameras into one atlas. */
function atlasRuntime(anari, output, receive) {
  return (graphics, services) => {
    const gpu = new Gpu(graphics, services);
    const scenes = new SceneCache(gpu, services.builds);
    const passes = new Passes(gpu);
    const pipeline = new ClusterPipeline(gpu, passes, scenes.streamer);
    const views = new ViewBuffer(gpu);
    const target = new ClusterTarget(gpu, [SIDE * ACROSS, SIDE * ACROSS], {
      depthOnly: true,
      viewSize: [SIDE, SIDE]
    });
    const rasterizer = new ClusterRasterizer(gpu, {name: 'atlas', depthOnly: true, ...output});
    const options = {
      pixelError: 0,
      lodLevel: -1,
      occlusionCulling: !output.addressSource,
      softwareRasterLimit: 8,
      maxVisibleClusters: 1e6
    };
    return {
      render(frame) {
        const scene = scenes.update(frame, {
          geometryBudgetBytes: Infinity,
          textureBudgetBytes: Infinity
        });
        views.update(
          cameras.map((camera, index) => ({
            ...viewOf(
              anari.newCamera(camera.height ? 'orthographic' : 'perspective', camera).state,
              [SIDE, SIDE],
              scene.world.bounds
            ),
            targetOffset: [(index % ACROSS) * SIDE, Math.floor(index / ACROSS) * SIDE]
          }))
        );
        passes.beginFrame();
        const {drawCount} = pipeline.draw({scene, views, target, rasterizer, options});
        receive(readBuffer(gpu, target.pixels));
        return {...scene.world.counts, drawCount};
      },
      settle: () => services.builds.finish(),
      destroyFrame: frame => scenes.release(frame),
      destroy: () => gpu.retire(passes, pipeline, views, target, scenes, gpu)
    };
  };
}

describeOnBothDevices('hundreds of views in one pass', context => {
  test.each([
    [
      'side by side',
      {},
      (view, x, y) =>
        (Math.floor(view / ACROSS) * SIDE + y) * SIDE * ACROSS + (view % ACROSS) * SIDE + x,
      () => true
    ],
    [
      'at addresses of their own, with every other row discarded',
      {
        addressSource: `fn pixelAddress(view: View, pixel: vec2u) -> u32 {
          return (view.targetOffset.y * ${ACROSS} + view.targetOffset.x + pixel.y) * ${SIDE} + pixel.x;
        }`,
        discardSource:
          'fn keepsPixel(view: View, pixel: vec2u, payload: u32) -> bool { return pixel.y % 2 == 0; }'
      },
      (view, x, y) => (view * SIDE + y) * SIDE + x,
      y => y % 2 === 0
    ]
  ])('cover what rays hit, %s', async (_, output, addressOf, isKept) => {
    const {anari} = context;
    const readings = [];
    anari.registerRenderer(
      'atlas',
      atlasRuntime(anari, output, reading => readings.push(reading))
    );
    const world = worldOf(anari, objects);
    await anari
      .newFrame({
        world,
        camera: anari.newCamera('perspective'),
        renderer: anari.newRenderer('atlas'),
        size: [1, 1]
      })
      .settle({frames: 2});
    const keys = new Uint32Array((await Promise.all(readings))[1]);

    for (const view of [0, 1, 17, 150, 257, 323]) {
      const {depth} = castRays(objects, cameras[view], [SIDE, SIDE]);
      const isWrong = (distance, pixel) => {
        const [x, y] = [pixel % SIDE, Math.floor(pixel / SIDE)];
        return keys[addressOf(view, x, y)] > 0 !== (distance < Infinity && isKept(y));
      };
      expect(countWhere(depth, Number.isFinite)).toBeGreaterThan(50);
      expect(countWhere(depth, isWrong)).toBeLessThanOrEqual(1);
    }
  });
});
