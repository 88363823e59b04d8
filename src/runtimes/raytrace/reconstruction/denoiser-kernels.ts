import {antialiasWgsl, colorPlaneWgsl} from '../../../wgsl/raytrace/reconstruction/antialias.ts';
import {assessHistoryWgsl} from '../../../wgsl/raytrace/reconstruction/assess.ts';
import {composeWgsl, developWgsl} from '../../../wgsl/raytrace/reconstruction/compose.ts';
import {filterWgsl} from '../../../wgsl/raytrace/reconstruction/filter.ts';
import {
  guideWgsl,
  illuminationWgsl,
  writeGuidesWgsl
} from '../../../wgsl/raytrace/reconstruction/guides.ts';
import {advanceHistoryWgsl, historyWgsl} from '../../../wgsl/raytrace/reconstruction/history.ts';
import {reflectionsWgsl} from '../../../wgsl/raytrace/reconstruction/reflections.ts';
import {findVeilsWgsl, veilWgsl} from '../../../wgsl/raytrace/reconstruction/veils.ts';
import {
  type Bindings,
  bind,
  constantsWgsl,
  type Gpu,
  kernel,
  Layout,
  type Source
} from '../../gpu/index.ts';
import {
  debugPaletteWgsl,
  gBufferReadBindings,
  gBufferReadSource,
  radianceWriteBindings,
  reprojectionSource,
  viewBindings
} from '../../shared/index.ts';
import {ADDED_ALBEDO, filmReadBindings, filmReadSource, taskSource} from './layouts.ts';
import {RECONSTRUCTION_DEBUG_VIEWS} from './parameters.ts';

export const DEBUG_VIEWS: readonly string[] = ['none', ...RECONSTRUCTION_DEBUG_VIEWS];

export const DENOISING = new Layout('Denoising', {
  /** The share of the pixels that a round samples. */
  coverage: 'f32',
  /** For each pixel, on average. */
  pathsPerFrame: 'f32',
  /** The most that a history takes across a change. */
  keptPaths: 'f32',
  /** The most samples that a pixel's picture averages. 0 drops it. */
  antialiasedFrames: 'f32',
  /** Whether the light on a surface may have changed lately. */
  mayBeStale: 'u32',
  havePlacementsChanged: 'u32',
  hasSharpLight: 'u32',
  leastTrustInMean: 'f32',
  debugView: 'u32'
});

const commonBindings = {
  ...filmReadBindings,
  ...viewBindings,
  denoising: bind.uniform(DENOISING),
  guides: bind.texture('u32')
};

const historyReadBindings = {
  diffuseHistory: bind.texture('f32'),
  specularHistory: bind.texture('f32'),
  recentHistory: bind.texture('u32')
};

const historyBindings = {
  ...historyReadBindings,
  nextDiffuse: bind.storageTexture('rgba32float'),
  nextSpecular: bind.storageTexture('rgba32float'),
  nextRecent: bind.storageTexture('rgba32uint')
};

const pictureBindings = {
  denoised: bind.texture('f32'),
  slopes: bind.texture('u32'),
  records: bind.texture('f32'),
  nextDenoised: bind.storageTexture('rgba32float'),
  nextSlopes: bind.storageTexture('rgba32uint'),
  nextRecords: bind.storageTexture('rg32float')
};

const outputBindings = {output: bind.storageTexture('rgba32uint')};
const estimateBindings = {estimates: bind.texture('u32')};

/** Making them is all that compiling them ahead takes. */
export function denoiserKernels(gpu: Gpu) {
  const stage = <Own extends Bindings>(name: string, bindings: Own, source: Source) =>
    kernel(gpu, name, {
      bindings: {...commonBindings, ...bindings},
      source: [
        `const ADDED_ALBEDO = ${ADDED_ALBEDO};`,
        filmReadSource,
        taskSource,
        reprojectionSource,
        guideWgsl,
        veilWgsl,
        illuminationWgsl,
        source
      ]
    });
  return {
    writeGuides: stage('write guides', {...gBufferReadBindings, ...outputBindings}, [
      gBufferReadSource,
      findVeilsWgsl,
      writeGuidesWgsl
    ]),
    advanceHistory: stage(
      'advance history',
      {...gBufferReadBindings, ...historyBindings, previousGuides: bind.texture('u32')},
      [gBufferReadSource, historyWgsl, reflectionsWgsl, advanceHistoryWgsl]
    ),
    assessHistory: stage('assess history', {...historyBindings, ...outputBindings}, [
      historyWgsl,
      assessHistoryWgsl
    ]),
    smoothLight: stage(
      'smooth light',
      {...estimateBindings, ...outputBindings, stride: bind.uniform('u32')},
      filterWgsl
    ),
    antialias: stage(
      'antialias',
      {...gBufferReadBindings, ...estimateBindings, ...pictureBindings},
      [gBufferReadSource, composeWgsl, colorPlaneWgsl, antialiasWgsl]
    ),
    develop: stage(
      'develop',
      {...historyReadBindings, ...radianceWriteBindings, denoised: bind.texture('f32')},
      [constantsWgsl('DEBUG', DEBUG_VIEWS), debugPaletteWgsl, developWgsl]
    )
  };
}
