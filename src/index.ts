import type {Device} from '@luma.gl/core';
import * as runtimes from '#platform/runtimes';
import {CoreDevice, type DeviceOptions} from './device/core-device.ts';
import type {ANARIRenderer, RendererParameters} from './objects/renderer.ts';
import {
  type debugParameters,
  type deferredParameters,
  forwardOptions,
  type forwardParameters
} from './runtimes/forward/parameters.ts';
import {lumenOptions, type lumenParameters} from './runtimes/lumen/parameters.ts';
import {naniteOptions, type naniteParameters} from './runtimes/nanite/parameters.ts';
import {raytraceOptions, type raytraceParameters} from './runtimes/raytrace/parameters.ts';

export type RaytraceParameters = RendererParameters<typeof raytraceParameters>;
export type ForwardParameters = RendererParameters<typeof forwardParameters>;
export type DeferredParameters = RendererParameters<typeof deferredParameters>;
export type LumenParameters = RendererParameters<typeof lumenParameters>;
export type NaniteParameters = RendererParameters<typeof naniteParameters>;

/**
 * A retained-mode device with the built-in renderers registered.
 *
 * @example
 * const anari = new ANARIDevice(graphics);
 * const frame = anari.newFrame({world, camera, renderer: anari.newRenderer('nanite')});
 * frame.render();
 * graphics.submit();
 */
export class ANARIDevice extends CoreDevice {
  constructor(graphics: Device, options?: DeviceOptions) {
    super(graphics, options);
    this.registerRenderer('nanite', runtimes.createNaniteRuntime, naniteOptions);
    this.registerRenderer('lumen', runtimes.createLumenRuntime, lumenOptions);
    this.registerRenderer('raytrace', runtimes.createRaytraceRuntime, raytraceOptions);
    this.registerRenderer('default', runtimes.createForwardRuntime, forwardOptions.default);
    this.registerRenderer('deferred', runtimes.createForwardRuntime, forwardOptions.deferred);
    this.registerRenderer(
      'debugNormals',
      runtimes.createNormalsRuntime,
      forwardOptions.debugNormals
    );
    this.registerRenderer('debugDepth', runtimes.createDepthRuntime, forwardOptions.debugDepth);
  }

  override newRenderer(subtype: 'nanite', parameters?: NaniteParameters): ANARIRenderer;
  override newRenderer(subtype: 'lumen', parameters?: LumenParameters): ANARIRenderer;
  override newRenderer(subtype: 'raytrace', parameters?: RaytraceParameters): ANARIRenderer;
  override newRenderer(subtype: 'default', parameters?: ForwardParameters): ANARIRenderer;
  override newRenderer(subtype: 'deferred', parameters?: DeferredParameters): ANARIRenderer;
  override newRenderer(
    subtype: 'debugNormals' | 'debugDepth',
    parameters?: RendererParameters<typeof debugParameters>
  ): ANARIRenderer;
  override newRenderer(
    subtype: string,
    parameters?: RendererParameters & Record<string, unknown>
  ): ANARIRenderer;
  override newRenderer(subtype: string, parameters?: RendererParameters): ANARIRenderer {
    return super.newRenderer(subtype, parameters);
  }
}

export type {ClustersParameters} from './device/clusters-geometry.ts';
export type {DeviceOptions, ObjectInfo} from './device/core-device.ts';
export {RECOMMENDED_DEVICE_PROPS} from './device/device-props.ts';
export {ANARIFrame, type SettleOptions} from './device/frame.ts';
export type {FrameParameters} from './device/frame-parameters.ts';
export type {
  AccelerationWork,
  Channel,
  ChannelArrays,
  FrameStatistics,
  GpuStatistics,
  MappedChannel,
  PickResult,
  RayTracingStatistics,
  RecordedStage,
  RendererOptions,
  Runtime,
  RuntimeFactory
} from './device/runtime.ts';
export type {Tile, TileOptions} from './device/tiles.ts';
export {ANARIArray, type ArrayParameters} from './objects/array.ts';
export type {Bounds} from './objects/bounds.ts';
export {ANARICamera, type CameraParameters, type CameraSubtype} from './objects/camera.ts';
export {
  ANARIGeometry,
  type GeometryParameters,
  type GeometrySubtype
} from './objects/geometry/geometry.ts';
export {ANARIGroup, type GroupParameters} from './objects/group.ts';
export {ANARIInstance, type InstanceParameters} from './objects/instance.ts';
export {ANARILight, type LightParameters, type LightSubtype} from './objects/light.ts';
export {ANARIMaterial, type MaterialParameters, type MaterialSubtype} from './objects/material.ts';
export {ANARIObject, type ObjectType} from './objects/object.ts';
export type {ParameterInfo} from './objects/parameter.ts';
export {ANARIRenderer, type RendererParameters, ToneMapMode} from './objects/renderer.ts';
export {ANARISampler, type SamplerParameters, type SamplerSubtype} from './objects/sampler.ts';
export type {Severity, Status} from './objects/status.ts';
export {ANARISurface, NO_ID, type SurfaceParameters} from './objects/surface.ts';
export {ANARIWorld, type WorldParameters} from './objects/world.ts';
