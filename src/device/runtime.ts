import type {Device} from '@luma.gl/core';
import type {ANARIInstance} from '../objects/instance.ts';
import type {ParameterTable} from '../objects/parameter.ts';
import type {Status} from '../objects/status.ts';
import type {ANARISurface} from '../objects/surface.ts';
import type {ClusterBuilds} from './cluster-builds.ts';
import type {ANARIFrame} from './frame.ts';
import type {GpuMemory} from './gpu-memory.ts';
import type {Submissions} from './submissions.ts';

/** What `render()` knows without asking the GPU. */
export interface FrameStatistics {
  /** Distinct visible surfaces. */
  surfaceCount: number;
  /** Visible placements of surfaces. */
  instanceCount: number;
  /** Draw calls recorded for the scene's geometry. */
  drawCount: number;
  /** Source triangles times their placements. */
  triangleCount: number;
  /** Geometries drawn as stand-ins, or left out, because they are still being built or opened. */
  pendingGeometryCount?: number;
  /** Pages of geometry that views want and that are still on their way. */
  pendingPageCount?: number;
  /** The share of the device's running cluster builds that is done; 1 if there are none. */
  buildProgress?: number;
  /** Bytes of scene data that this frame uploaded: 0 where only the camera changed. */
  sceneUploadBytes?: number;
  /**
   * From 0 to 1, which says that another frame would look no better, so that an application may
   * stop drawing until it changes something. Unset, the runtime refines nothing.
   */
  refinementProgress?: number;
  rayTracing?: RayTracingStatistics;
}

/** How a path tracer spent its frame. */
export interface RayTracingStatistics {
  /** The grid of paths that was traced, and its share of the frame's width. */
  internalWidth: number;
  internalHeight: number;
  resolutionScale: number;
  /** The share of the pixels that got a path. */
  sampledPixelCoverage: number;
  frameTimeMilliseconds: number;
  /** Paths a pixel since anything last changed. */
  accumulatedSamples: number;
  /** What was recorded to keep the hierarchy up to date: nothing, unless geometry changed or moved. */
  acceleration: AccelerationWork;
  /** Those that the frame recorded, by the names of `stageMilliseconds`. It takes no timer on the GPU. */
  stages: Record<string, RecordedStage>;
}

export interface RecordedStage {
  passCount: number;
  /** That recording them took. */
  cpuMilliseconds: number;
}

export interface AccelerationWork {
  /** Trees that were fitted, because they are new or deformed: over triangles, and over clusters. */
  clusterTreeCount: number;
  meshTreeCount: number;
  placementTree: 'kept' | 'refitted' | 'rebuilt';
}

/** What only the GPU knows about the last frame. */
export interface GpuStatistics {
  /** What the main view rasterised. */
  drawnTriangleCount: number;
  drawnClusterCount: number;
  /** Of the drawn triangles, those that went to the hardware rasteriser. */
  hardwareTriangleCount: number;
  /** The error in pixels that was used: above the renderer's while its queues are full. */
  pixelError: number;
  /** Resident on the GPU. */
  geometryBytes: number;
  textureBytes: number;
  shadowBytes?: number;
  /** Pages of the shadow maps that the last frame drew, and those that it could read. */
  redrawnShadowPageCount?: number;
  residentShadowPageCount?: number;
  /** What `lumen` keeps for indirect light: fields, cards, probes, rays and histories. */
  illuminationBytes?: number;
  /** From the first pass to the last. Undefined without the `timestamp-query` feature. */
  gpuMilliseconds: number | undefined;
  stageMilliseconds: Record<string, number>;
}

/** The arrays that `frame.map` returns, by channel. */
export interface ChannelArrays {
  /** RGBA as displayed. */
  color: Uint8Array;
  /** Linear RGBA, before exposure. */
  radiance: Float32Array;
  /** Distance to the camera; infinite where there is no surface. */
  depth: Float32Array;
  /** XYZ in world space, on the camera's side of the surface. */
  normal: Float32Array;
  /** Linear RGB. */
  albedo: Float32Array;
  primitiveId: Uint32Array;
  objectId: Uint32Array;
  instanceId: Uint32Array;
}

export type Channel = keyof ChannelArrays;

export const CHANNEL_COMPONENTS: Readonly<Record<Channel, number>> = {
  color: 4,
  radiance: 4,
  depth: 1,
  normal: 3,
  albedo: 3,
  primitiveId: 1,
  objectId: 1,
  instanceId: 1
};

/** Rows run from the top. */
export interface MappedChannel<Name extends Channel = Channel> {
  data: ChannelArrays[Name];
  width: number;
  height: number;
}

export interface PickResult {
  surface: ANARISurface;
  /** Unset for a surface that is directly in the world. */
  instance: ANARIInstance | undefined;
  /** Which of the instance's transforms. */
  placementId: number;
  /** The triangle, quad, sphere, cylinder or cone. On a coarse level, one that is near. */
  primitiveId: number;
  objectId: number;
  instanceId: number;
  /** In world space. */
  position: [number, number, number];
  normal: [number, number, number];
  distance: number;
}

/** Draws frames. The device makes one from its factory on first use, and destroys it. */
export interface Runtime {
  /** Records a frame into the graphics device's command encoder, and neither submits nor waits. */
  render(frame: ANARIFrame): FrameStatistics;
  /** Frees what is kept for a frame, which may be one that this runtime never drew. */
  destroyFrame(frame: ANARIFrame): void;
  destroy(): void;
  /** Finishes whatever `render` would go on without. It may render and submit. */
  settle?(frame: ANARIFrame): Promise<void>;
  /** These read the frame that was last rendered, and submit for themselves. */
  map?(frame: ANARIFrame, channel: Channel): Promise<MappedChannel>;
  pick?(frame: ANARIFrame, x: number, y: number): Promise<PickResult | null>;
  readStatistics?(frame: ANARIFrame): Promise<Partial<GpuStatistics>>;
  /** How many pixels away a pixel's value may be drawn from, by which the tiles of a still overlap. */
  tileMargin?(frame: ANARIFrame): number | Promise<number>;
}

/** What the device shares between its runtimes. */
export interface RuntimeServices {
  /** Passes a status to the application, once however often it is reported. */
  report(status: Status): void;
  builds: ClusterBuilds;
  submissions: Submissions;
  /** Allocate through this, so that the device learns when memory runs out. */
  memory: GpuMemory;
}

export type RuntimeFactory = (graphics: Device, services: RuntimeServices) => Runtime;

export interface RendererOptions {
  description?: string;
  /** The runtime's own parameters, which are then validated, introspected and in `renderer.state`. */
  parameters?: ParameterTable;
}
