import {MAP_TARGETS, SAMPLER_ATTRIBUTES, WRAP_MODES} from '../../../device/index.ts';
import {mathWgsl} from '../../../wgsl/common/math.ts';
import {noTileRequestWgsl, textureWgsl, tileRequestWgsl} from '../../../wgsl/common/texture.ts';
import {albedoFitsWgsl} from '../../../wgsl/materials/albedo-fits.ts';
import {bsdfWgsl} from '../../../wgsl/materials/bsdf.ts';
import {bsdfSamplingWgsl} from '../../../wgsl/materials/bsdf-sampling.ts';
import {fresnelWgsl} from '../../../wgsl/materials/fresnel.ts';
import {layersWgsl} from '../../../wgsl/materials/layers.ts';
import {mapInputsWgsl} from '../../../wgsl/materials/map-inputs.ts';
import {mapsWgsl} from '../../../wgsl/materials/maps.ts';
import {materialWgsl} from '../../../wgsl/materials/material.ts';
import {microfacetsWgsl} from '../../../wgsl/materials/microfacets.ts';
import {shadingWgsl} from '../../../wgsl/materials/shading.ts';
import {surfaceSampleWgsl} from '../../../wgsl/materials/surface-sample.ts';
import {triangleSampleWgsl} from '../../../wgsl/materials/triangle-sample.ts';
import {constantsWgsl, type Source} from '../../gpu/index.ts';
import {attributeSource} from '../scene/layouts.ts';
import {tileSource} from '../textures/tile-layout.ts';
import {SAMPLER_KINDS} from './layouts.ts';

/** The struct `Shading`. All the other sources here need a world's features. */
export const shadingStructSource: Source = [mathWgsl, shadingWgsl];

/** Evaluates, samples and integrates the BSDF. Needs no binding. */
export const bsdfSource: Source = [
  shadingStructSource,
  microfacetsWgsl,
  albedoFitsWgsl,
  fresnelWgsl,
  layersWgsl,
  bsdfWgsl,
  bsdfSamplingWgsl
];

/** Makes a `SurfaceSample` of a triangle or a sphere. Needs the bindings of the scene and the pool. */
export const surfaceSampleSource: Source = [
  attributeSource,
  shadingStructSource,
  surfaceSampleWgsl,
  triangleSampleWgsl
];

const mapSource: Source = [
  surfaceSampleSource,
  tileSource,
  constantsWgsl('WRAP', WRAP_MODES),
  constantsWgsl('MAP', MAP_TARGETS),
  constantsWgsl('SAMPLER', SAMPLER_KINDS),
  constantsWgsl('INPUT', SAMPLER_ATTRIBUTES),
  textureWgsl,
  mapInputsWgsl,
  mapsWgsl
];

/** Adds `opacityOf` and `emissionOf`. Needs the bindings of the textures too. */
export const opacitySource: Source = [mapSource, noTileRequestWgsl];
export const opacitySourceWithRequests: Source = [mapSource, tileRequestWgsl];

const evaluationSource: Source = [mapSource, bsdfSource, materialWgsl];

/** Adds `evaluateMaterial` and the BSDF. Needs the binding of the tile requests too. */
export const materialSource: Source = [evaluationSource, tileRequestWgsl];
export const materialSourceWithoutRequests: Source = [evaluationSource, noTileRequestWgsl];
