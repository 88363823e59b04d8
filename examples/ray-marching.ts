// A custom runtime: it melts a world's spheres together, and finds their surface by sphere tracing.

import type {ANARIDevice} from 'lumanari';
import * as lib from 'lumanari/runtime';

const parameters = {
  ...lib.sceneParameters({pixelError: 0}),
  ...lib.antialiasingParameters,
  blend: lib.float({description: 'Spheres join within this distance.', default: 0.5, minimum: 0}),
  maxSteps: lib.integer({description: 'Along each ray.', default: 128, minimum: 1, maximum: 1024})
};
type Options = lib.SceneOptions & lib.AntialiasingOptions & lib.Values<typeof parameters>;

const MARCH = new lib.Layout('March', {
  background: 'vec4f',
  sky: 'vec3f',
  blend: 'f32',
  maxSteps: 'u32'
});

const marchWgsl = /* wgsl */ `
struct Nearest { distance: f32, gradient: vec3f, placement: u32 }

// Quilez, "Smooth Minimum", 2013: the quadratic one, whose gradient is a mix of its inputs'.
fn nearestTo(position: vec3f) -> Nearest {
  var nearest = Nearest(FAR_AWAY, vec3f(), NO_ID);
  for (var index = 0u; index < scene.placementCount; index++) {
    let sphere = placementAt(index);
    if sphere.isHidden != 0u || surfaceAt(sphere.surface).isSphere == 0u { continue; }
    let offset = position - relativeTo(views[0], sphere.translationHigh, sphere.translationLow);
    let distance = length(offset) - length(sphere.axisX);
    let overlap = saturate(1.0 - abs(distance - nearest.distance) / max(march.blend, 1e-6));
    let isNearer = distance < nearest.distance;
    let share = select(overlap / 2.0, 1.0 - overlap / 2.0, isNearer);
    nearest = Nearest(
      min(distance, nearest.distance) - overlap * overlap * march.blend / 4.0,
      mix(nearest.gradient, normalizeOr(offset, vec3f()), share),
      select(nearest.placement, index, isNearer));
  }
  return nearest;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn marchPixels(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let pixel = thread.xy;
  if any(pixel >= view.size) { return; }
  let ray = rayThrough(view, vec2f(pixel) + 0.5);
  let direction = normalize(ray.direction);

  // Hart, "Sphere Tracing", 1996. The tolerance grows with distance, so that no unit is assumed.
  var along = 0.0;
  for (var step = 0u; step < march.maxSteps && along < 1e15; step++) {
    let position = ray.origin + along * direction;
    let nearest = nearestTo(position);
    if nearest.distance > 1e-5 * along { along += nearest.distance; continue; }

    let sphere = placementAt(nearest.placement);
    let surface = surfaceAt(sphere.surface);
    let onSphere = normalizeOr(nearest.gradient * axesOf(sphere), -direction);
    let sample = sampleOfSphere(view, sphere, onSphere, direction, beamOfPixel(view, along));
    let shading = evaluateMaterial(materialAt(surface.material), sample);
    var color = shading.emission + march.sky * shading.baseColor;
    for (var index = 0u; index < scene.lightCount; index++) {
      if lightAt(index).kind == LIGHT_HDRI { continue; }
      let light = incidenceAt(view, lightAt(index), position);
      color += evaluateBsdf(shading, -direction, light.toLight).value * light.irradiance;
    }
    let ids = PixelIds(sphere.primitiveId, surface.objectId, sphere.instanceId, nearest.placement);
    storePixel(pixel, shading, PixelGeometry(distanceTo(view, position), sample.faceNormal), ids, vec3f());
    textureStore(radiance, pixel, vec4f(fogged(view.fog, color, along), 1.0));
    return;
  }
  storeMiss(pixel);
  textureStore(radiance, pixel, march.background);
}
`;

function newMarcher(gpu: lib.Gpu): lib.Drawer<Options> {
  const settings = new lib.Uniform(gpu, MARCH);
  const kernelFor = lib.specializedKernel(gpu, 'march', {
    bindings: {...lib.directBindings, march: lib.bind.uniform(MARCH)},
    source: [lib.directSource, marchWgsl]
  });
  const versions = new WeakMap<lib.CommittedWorld, number>();
  return {
    prepare: ({scene}) => kernelFor(scene.features),
    draw({frame, scene, options, passes, resources}) {
      const {world} = scene;
      const {topology} = world.changesSince(versions.get(world) ?? 0);
      versions.set(world, world.version);
      if (topology && world.layout.surfaces.some(({geometry}) => !geometry.sphereList))
        gpu.report({severity: 'warning', message: '"rayMarch" draws only spheres.'});

      settings.write({...options, sky: scene.lights.skyWith(options)});
      const bound = lib.combine(resources, {march: settings.buffer});
      passes.compute('march', pass =>
        kernelFor(scene.features).dispatchPixels(pass, bound, frame.size)
      );
    },
    destroy: () => settings.destroy()
  };
}

const createRuntime = lib.stagedRuntime<Options>(context => ({
  newFrame: () => new lib.DirectFrame(context, newMarcher(context.gpu)),
  restingFrames: lib.antialiasingFrames
}));

export default function register(anari: ANARIDevice): void {
  anari.registerRenderer('rayMarch', createRuntime, {description: 'Melts spheres.', parameters});
}
