import {lightWgsl} from '../../../wgsl/common/light.ts';
import {areaLightsWgsl} from '../../../wgsl/lighting/area-lights.ts';
import {environmentWgsl} from '../../../wgsl/lighting/environment.ts';
import {highlightsWgsl} from '../../../wgsl/lighting/highlights.ts';
import {hitLightsWgsl} from '../../../wgsl/lighting/hit-lights.ts';
import {lightCutsWgsl} from '../../../wgsl/lighting/light-cuts.ts';
import {lightTreeWgsl} from '../../../wgsl/lighting/light-tree.ts';
import {lightWalkWgsl} from '../../../wgsl/lighting/light-walk.ts';
import {sampleLightsWgsl} from '../../../wgsl/lighting/sample-lights.ts';
import {shadeSurfaceWgsl} from '../../../wgsl/lighting/shade-surface.ts';
import {shapesWgsl} from '../../../wgsl/lighting/shapes.ts';
import {skyLightWgsl} from '../../../wgsl/lighting/sky-light.ts';
import {bind, constantsWgsl, loaderWgsl, type Source} from '../../gpu/index.ts';
import {bsdfSource, shadingStructSource} from '../materials/source.ts';
import {sceneSource} from '../scene/layouts.ts';
import {shadowBindings, shadowSource} from '../shadows/layouts.ts';
import {prefilteredLevelsSource} from './environment-prefilter.ts';
import {environmentBindings, STORE_SIDE} from './environment-store.ts';
import {
  CLUSTER_NODES,
  CLUSTER_SIDE,
  CLUSTERS_PER_TILE,
  ENVIRONMENT,
  LIGHT_KINDS,
  LIGHT_NODE,
  LIGHT_SUMMARY,
  LIGHTING
} from './layouts.ts';

/** Their resources are `scene.lights.resources`. */
export const lightBindings = environmentBindings;

/** Reads lights as points. Needs the scene's bindings and features. */
const lightTableSource: Source = [
  sceneSource,
  constantsWgsl('LIGHT', LIGHT_KINDS),
  [LIGHT_SUMMARY, LIGHT_NODE].map(layout => loaderWgsl(layout, 'tables')),
  lightWgsl
];

/** Picks, samples and hits lights. Needs `lightBindings` too. */
export const lightSource: Source = [
  lightTableSource,
  loaderWgsl(ENVIRONMENT, 'tables'),
  constantsWgsl('', {storeSide: STORE_SIDE}),
  shadingStructSource,
  shapesWgsl,
  environmentWgsl,
  lightTreeWgsl,
  sampleLightsWgsl,
  hitLightsWgsl
];

export const lightCutSource: Source = [
  lightTableSource,
  constantsWgsl('LIGHT', {
    clusterSide: CLUSTER_SIDE,
    clustersPerTile: CLUSTERS_PER_TILE,
    clusterNodes: CLUSTER_NODES
  }),
  lightTreeWgsl,
  lightCutsWgsl
];

export const lightWalkBindings = {lightClusters: bind.read('array<LightCluster>')};
/** Goes through the lights that reach a point on screen. */
export const lightWalkSource: Source = [lightCutSource, lightWalkWgsl];

/** Their resources are those of a `Lighting`. */
export const skyBindings = {...lightBindings, lighting: bind.uniform(LIGHTING)};

/** Defines `skyRadiance` and `skyLight`. Needs the scene's bindings and features too. */
export const skySource: Source = [lightSource, bsdfSource, prefilteredLevelsSource, skyLightWgsl];

/** Their resources are those of a `Lighting`. */
export const surfaceLightingBindings = {...skyBindings, ...lightWalkBindings, ...shadowBindings};

/**
 * Defines `shadeSurface`, its parts `directLight` and `skyLight`, and `seenPast`. Needs the scene's
 * bindings and features too.
 */
export const surfaceLightingSource: Source = [
  skySource,
  lightWalkSource,
  shadowSource,
  areaLightsWgsl,
  highlightsWgsl,
  shadeSurfaceWgsl
];
