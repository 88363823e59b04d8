// Runs the BSDF's WGSL on lists of directions.

import {Layout} from '../../src/clusters/layout.ts';
import {structWgsl} from '../../src/runtimes/gpu/index.ts';
import {bsdfSource} from '../../src/runtimes/shared/materials/index.ts';

const UP = [0, 0, 1];
const DEFAULTS = {
  normal: UP,
  smoothNormal: UP,
  faceNormal: UP,
  clearcoatNormal: UP,
  anisotropyAxis: [1, 0, 0],
  baseColor: [1, 1, 1],
  dielectricReflectance: [0.04, 0.04, 0.04],
  sheenColor: [0, 0, 0],
  metallic: 0,
  roughness: 0.5,
  specular: 1,
  transmission: 0,
  relativeIor: 1.5,
  clearcoat: 0,
  clearcoatRoughness: 0,
  sheenRoughness: 0,
  iridescence: 0,
  iridescenceIor: 1.3,
  iridescenceThickness: 0,
  anisotropy: 0
};

const typeOf = value => (value.length ? 'vec3f' : 'f32');
const CASE = new Layout('Case', {
  ...Object.fromEntries(Object.entries(DEFAULTS).map(([name, value]) => [name, typeOf(value)])),
  isSolid: 'u32',
  toView: 'vec3f'
});
const RESULT = new Layout('Result', {
  direction: 'vec3f',
  sampleDensity: 'f32',
  weight: 'vec3f',
  isTransmitted: 'f32',
  value: 'vec3f',
  density: 'f32',
  albedo: 'vec3f'
});
const WORKGROUP = 64;

const SOURCE = /* wgsl */ `
@group(0) @binding(0) var<uniform> given: Case;
@group(0) @binding(1) var<storage> inputs: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> results: array<Result>;

@compute @workgroup_size(${WORKGROUP})
fn probe(@builtin(global_invocation_id) thread: vec3u) {
  if thread.x >= arrayLength(&inputs) {
    return;
  }
  var shading: Shading;
  ${Object.keys(DEFAULTS)
    .map(name => `shading.${name} = given.${name};`)
    .join('\n')}
  shading.isSolid = given.isSolid != 0u;
  let input = inputs[thread.x];
  let sample = sampleBsdf(shading, given.toView, saturate(input.xyz));
  let bsdf = evaluateBsdf(shading, given.toView, select(input.xyz, sample.direction, input.w == 1.0));
  let lobes = lobesOf(shading, given.toView);
  let albedo = lobes.diffuse + lobes.sheen + lobes.specular + lobes.clearcoat + lobes.transmitted;
  results[thread.x] = Result(sample.direction, sample.density, sample.weight, f32(sample.isTransmitted), bsdf.value, bsdf.density, albedo);
}`;

/** Points that fill the unit cube evenly: a lattice in x, and Kronecker sequences in y and z. */
function evenPoints(count) {
  return Array.from({length: count}, (_, index) => [
    (index + 0.5) / count,
    (index * 0.7548776662466927 + 0.3) % 1,
    (index * 0.5698402909980532 + 0.6) % 1
  ]);
}

export function evenDirections(count) {
  return Array.from({length: count}, (_, index) => {
    const z = 1 - (2 * index + 1) / count;
    const [radius, angle] = [Math.sqrt(1 - z * z), index * Math.PI * (3 - Math.sqrt(5))];
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  });
}

export function createProbe(graphics, {isMatte = false} = {}) {
  const device = graphics.handle;
  const features = ['SPECULAR', 'TRANSMISSION', 'CLEARCOAT', 'SHEEN', 'IRIDESCENCE', 'ANISOTROPY'];
  const code = [
    ...features.map(name => `const HAS_${name} = ${!isMatte};`),
    ...new Set(bsdfSource.flat(Infinity)),
    structWgsl(CASE),
    structWgsl(RESULT),
    SOURCE
  ].join('\n');
  const module = device.createShaderModule({code});
  const pipeline = device.createComputePipeline({layout: 'auto', compute: {module}});

  async function run(shading, toView, inputs, isSampling) {
    const {STORAGE, UNIFORM, COPY_SRC, COPY_DST} = GPUBufferUsage;
    const data = Float32Array.from(inputs.flatMap(input => [...input, Number(isSampling)]));
    const given = CASE.pack([{...DEFAULTS, ...shading, isSolid: shading.isSolid ? 1 : 0, toView}]);
    const buffers = [
      {data: given, usage: UNIFORM | COPY_DST},
      {data, usage: STORAGE | COPY_DST},
      {byteLength: inputs.length * RESULT.words * 4, usage: STORAGE | COPY_SRC}
    ].map(props => graphics.createBuffer(props));
    const entries = buffers.map(({handle}, binding) => ({binding, resource: {buffer: handle}}));
    const pass = graphics.commandEncoder.handle.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries}));
    pass.dispatchWorkgroups(Math.ceil(inputs.length / WORKGROUP));
    pass.end();
    graphics.submit();
    const floats = new Float32Array((await buffers[2].readAsync()).buffer);
    for (const buffer of buffers) buffer.destroy();
    return inputs.map((_, index) => {
      const result = {};
      for (const {name, offset, words} of RESULT.fields) {
        const at = index * RESULT.words + offset;
        result[name] = words === 1 ? floats[at] : [floats[at], floats[at + 1], floats[at + 2]];
      }
      return result;
    });
  }

  return {
    /** Gives `value`, `density` and `albedo` for each direction. */
    evaluate: (shading, toView, lights) => run(shading, toView, lights, false),
    /** Gives the samples, each with the value and density of its direction. */
    sample: (shading, toView, count = 4096) => run(shading, toView, evenPoints(count), true)
  };
}

export function viewAt(degrees, azimuth = 0) {
  const [polar, around] = [degrees, azimuth].map(angle => (angle * Math.PI) / 180);
  return [Math.sin(polar) * Math.cos(around), Math.sin(polar) * Math.sin(around), Math.cos(polar)];
}

export function meanOf(results, valueFor) {
  return results.reduce((sum, result, index) => sum + valueFor(result, index), 0) / results.length;
}
