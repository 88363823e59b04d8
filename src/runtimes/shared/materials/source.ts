import {MAP_TARGETS, WRAP_MODES} from '../../../device/index.ts';
import {bsdfWgsl} from '../../../wgsl/common/bsdf.ts';
import {materialWgsl} from '../../../wgsl/common/material.ts';
import {mathWgsl} from '../../../wgsl/common/math.ts';
import {surfacePointWgsl} from '../../../wgsl/common/surface-point.ts';
import {textureWgsl, tileRequestWgsl} from '../../../wgsl/common/texture.ts';
import {constantsWgsl, type Source} from '../../gpu/index.ts';
import {clusterSource} from '../geometry/cluster-source.ts';
import {sceneSource} from '../scene/layouts.ts';
import {tileSource} from '../textures/tile-layout.ts';

export const bsdfSource: Source = [mathWgsl, bsdfWgsl];

/** Evaluates materials on clusters. Needs the bindings of the pool, textures and tile requests too. */
export const materialSource: Source = [
  sceneSource,
  clusterSource,
  tileSource,
  constantsWgsl('WRAP', WRAP_MODES),
  constantsWgsl('MAP', MAP_TARGETS),
  bsdfSource,
  textureWgsl,
  tileRequestWgsl,
  surfacePointWgsl,
  materialWgsl
];
