import {availableParallelism, cpus} from 'node:os';
import {adapterName} from '../examples/adapter-name.ts';
import {build} from './cases/build.ts';
import {cpuTime} from './cases/cpu-time.ts';
import {deformation} from './cases/deformation.ts';
import {denoising} from './cases/denoising.ts';
import {fields} from './cases/fields.ts';
import {fileSize} from './cases/file-size.ts';
import {firstFrame} from './cases/first-frame.ts';
import {foliage} from './cases/foliage.ts';
import {forward} from './cases/forward.ts';
import {illumination} from './cases/illumination.ts';
import {lights} from './cases/lights.ts';
import {loading} from './cases/loading.ts';
import {manyObjects} from './cases/many-objects.ts';
import {materials} from './cases/materials.ts';
import {meshes} from './cases/meshes.ts';
import {paths} from './cases/paths.ts';
import {peer} from './cases/peer.ts';
import {placements} from './cases/placements.ts';
import {portable} from './cases/portable.ts';
import {presentation} from './cases/presentation.ts';
import {rays} from './cases/rays.ts';
import {refit} from './cases/refit.ts';
import {shadows} from './cases/shadows.ts';
import {terrain} from './cases/terrain.ts';
import {textures} from './cases/textures.ts';
import type {Case} from './harness/case.ts';
import {parseCommandLine} from './harness/options.ts';
import {recordInDocs} from './harness/record.ts';
import {Report} from './harness/report.ts';
import {Session} from './harness/session.ts';

const CASES: Record<string, Case> = {
  peer,
  fields,
  portable,
  meshes,
  'cpu-time': cpuTime,
  presentation,
  paths,
  rays,
  refit,
  placements,
  'first-frame': firstFrame,
  'file-size': fileSize,
  loading,
  foliage,
  terrain,
  textures,
  'many-objects': manyObjects,
  materials,
  denoising,
  deformation,
  forward,
  lights,
  shadows,
  illumination,
  build
};

const {names, options} = parseCommandLine(CASES);
const session = new Session(options);
const adapter = adapterName((await session.device()).device);
const report = new Report(
  {adapter, processor: cpus()[0].model, cores: availableParallelism()},
  options
);

for (const name of names) {
  try {
    for await (const result of CASES[name].run(session)) {
      const checks = [...result.checks, ...session.takeComplaints()];
      if (checks.some(({passed}) => !passed)) process.exitCode = 1;
      await report.add(name, {...result, checks});
    }
  } catch (error) {
    console.error(`The case "${name}" failed:`, error);
    process.exitCode = 1;
  }
}
session.destroy();
if (options.record && !process.exitCode) await recordInDocs(report.byCase);
console.log(`\nPictures and results are in ${options.out}.`);
