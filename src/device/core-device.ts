import type {Device} from '@luma.gl/core';
import {ANARIArray, type ArrayParameters, arraySubtype} from '../objects/array.ts';
import {
  ANARICamera,
  type CameraParameters,
  type CameraSubtype,
  cameraSubtypes
} from '../objects/camera.ts';
import {
  ANARIGeometry,
  type GeometryParameters,
  type GeometrySubtype,
  geometrySubtypes
} from '../objects/geometry/geometry.ts';
import {ANARIGroup, type GroupParameters, groupSubtype} from '../objects/group.ts';
import {ANARIInstance, type InstanceParameters, instanceSubtype} from '../objects/instance.ts';
import {
  ANARILight,
  type LightParameters,
  type LightSubtype,
  lightSubtypes
} from '../objects/light.ts';
import {
  ANARIMaterial,
  type MaterialParameters,
  type MaterialSubtype,
  materialSubtypes
} from '../objects/material.ts';
import type {ANARIObject, ObjectOwner, ObjectType, Subtype} from '../objects/object.ts';
import type {ParameterInfo} from '../objects/parameter.ts';
import {ANARIRenderer, type RendererParameters} from '../objects/renderer.ts';
import {
  ANARISampler,
  type SamplerParameters,
  type SamplerSubtype,
  samplerSubtypes
} from '../objects/sampler.ts';
import type {Status} from '../objects/status.ts';
import {ANARISurface, type SurfaceParameters, surfaceSubtype} from '../objects/surface.ts';
import {ANARIWorld, type WorldParameters, worldSubtype} from '../objects/world.ts';
import {ClusterBuilds} from './cluster-builds.ts';
import {type ClustersParameters, clustersSubtype} from './clusters-geometry.ts';
import {ANARIFrame, type FrameHost} from './frame.ts';
import {type FrameParameters, frameSubtype} from './frame-parameters.ts';
import {GraphicsLink} from './graphics-link.ts';
import {RuntimeRegistry, unknownSubtypeError} from './registry.ts';
import {
  CHANNEL_COMPONENTS,
  type RendererOptions,
  type Runtime,
  type RuntimeFactory
} from './runtime.ts';
import {logStatus, reportOnce, type StatusCallback} from './status-reporter.ts';
import {WorldCache} from './world-cache.ts';

export interface DeviceOptions {
  /** Gets each status once. Unset, errors and warnings go to the console. */
  onStatus?: StatusCallback;
}

export interface ObjectInfo {
  type: ObjectType;
  subtypes: string[];
  extensions: readonly string[];
  /** Of the subtype asked about, or of the type's only one. */
  description?: string;
  parameters?: string[];
  /** Set for a renderer that declares no parameters of its own, and so takes any. */
  open?: boolean;
  /** Of frames. */
  channels?: string[];
}

/** The parts of ANARI 1.1 that the objects follow, by their Khronos names. */
const EXTENSIONS = [
  ...['TRIANGLE', 'QUAD', 'SPHERE', 'CYLINDER', 'CONE'].map(name => `GEOMETRY_${name}`),
  ...['MATTE', 'PHYSICALLY_BASED'].map(name => `MATERIAL_${name}`),
  ...['DIRECTIONAL', 'POINT', 'SPOT', 'QUAD', 'HDRI'].map(name => `LIGHT_${name}`),
  ...['PERSPECTIVE', 'ORTHOGRAPHIC', 'DEPTH_OF_FIELD'].map(name => `CAMERA_${name}`),
  ...['TRANSFORM', 'TRANSFORM_ARRAY'].map(name => `INSTANCE_${name}`),
  ...['NORMAL', 'ALBEDO', 'PRIMITIVE_ID', 'OBJECT_ID', 'INSTANCE_ID'].map(
    name => `FRAME_CHANNEL_${name}`
  ),
  ...['AMBIENT_LIGHT', 'BACKGROUND_COLOR'].map(name => `RENDERER_${name}`),
  ...['IMAGE1D', 'IMAGE2D', 'PRIMITIVE', 'TRANSFORM'].map(name => `SAMPLER_${name}`)
].map(name => `KHR_${name}`);

function demandOf(frame: ANARIFrame): string {
  const {world, renderer} = frame.state;
  return [frame.id, ...frame.size, world.id, world.version, renderer.id, renderer.version].join();
}

/** Makes objects, and owns the runtimes that draw them. It knows none until one is registered. */
export class CoreDevice implements ObjectOwner {
  readonly extensions: readonly string[] = EXTENSIONS;
  readonly #report: StatusCallback;
  readonly #builds: ClusterBuilds;
  readonly #host: FrameHost;
  readonly #closing = new AbortController();
  readonly #frameSubtype = frameSubtype(() => this.device);
  /** Those of renderers are the registry's. */
  readonly #subtypes: Record<ObjectType, Record<string, Subtype<unknown>>> = {
    array: {default: arraySubtype},
    geometry: {...geometrySubtypes, clusters: clustersSubtype(this.#closing.signal)},
    material: materialSubtypes,
    sampler: samplerSubtypes,
    surface: {default: surfaceSubtype},
    group: {default: groupSubtype},
    instance: {default: instanceSubtype},
    world: {default: worldSubtype},
    light: lightSubtypes,
    camera: cameraSubtypes,
    renderer: {},
    frame: {default: this.#frameSubtype}
  };

  constructor(graphics: Device, {onStatus = logStatus}: DeviceOptions = {}) {
    this.#report = reportOnce(onStatus);
    this.#builds = new ClusterBuilds(this.#report);
    const frames = new Set<ANARIFrame>();
    const link = new GraphicsLink(graphics, {
      report: status => this.#host.isDestroyed || onStatus(status),
      release: () => this.#releaseGpuMemory(),
      describeDemand: () => Array.from(frames, demandOf).join()
    });
    const registry = new RuntimeRegistry(factory => this.#createRuntime(factory));
    this.#host = {link, registry, worlds: new WorldCache(), frames, isDestroyed: false};
  }

  /** The luma.gl device that frames are recorded into. */
  get device(): Device {
    return this.#host.link.graphics;
  }

  /**
   * Moves to another graphics device, as after a loss. All objects stay, no mesh is built again, and
   * frames draw at their next `render`. Passing the present device lifts the limit that running out
   * of memory has set.
   *
   * @example
   * graphics.lost.then(async () => anari.replaceDevice(await createGraphics()));
   */
  replaceDevice(graphics: Device): this {
    if (this.#host.isDestroyed) throw new Error('The ANARI device is destroyed.');
    this.#host.link.replace(graphics);
    return this;
  }

  newArray(parameters: ArrayParameters): ANARIArray {
    return new ANARIArray(this, 'array', 'default', arraySubtype, parameters);
  }

  newGeometry<Name extends GeometrySubtype>(
    subtype: Name,
    parameters?: GeometryParameters<Name>
  ): ANARIGeometry;
  newGeometry(subtype: 'clusters', parameters: ClustersParameters): ANARIGeometry;
  newGeometry(subtype: string, parameters: object = {}): ANARIGeometry {
    return new ANARIGeometry(
      this,
      'geometry',
      subtype,
      this.#definition('geometry', subtype),
      parameters
    );
  }

  newMaterial<Name extends MaterialSubtype>(
    subtype: Name,
    parameters: MaterialParameters<Name> = {}
  ): ANARIMaterial {
    return new ANARIMaterial(
      this,
      'material',
      subtype,
      this.#definition('material', subtype),
      parameters
    );
  }

  newSampler(subtype: SamplerSubtype, parameters: SamplerParameters): ANARISampler {
    return new ANARISampler(
      this,
      'sampler',
      subtype,
      this.#definition('sampler', subtype),
      parameters
    );
  }

  newSurface(parameters: SurfaceParameters): ANARISurface {
    return new ANARISurface(this, 'surface', 'default', surfaceSubtype, parameters);
  }

  newGroup(parameters: GroupParameters = {}): ANARIGroup {
    return new ANARIGroup(this, 'group', 'default', groupSubtype, parameters);
  }

  newInstance(parameters: InstanceParameters): ANARIInstance {
    return new ANARIInstance(this, 'instance', 'default', instanceSubtype, parameters);
  }

  newWorld(parameters: WorldParameters = {}): ANARIWorld {
    return new ANARIWorld(this, 'world', 'default', worldSubtype, parameters);
  }

  newLight<Name extends LightSubtype>(
    subtype: Name,
    parameters: LightParameters<Name> = {}
  ): ANARILight {
    return new ANARILight(this, 'light', subtype, this.#definition('light', subtype), parameters);
  }

  newCamera<Name extends CameraSubtype>(
    subtype: Name,
    parameters: CameraParameters<Name> = {}
  ): ANARICamera {
    return new ANARICamera(
      this,
      'camera',
      subtype,
      this.#definition('camera', subtype),
      parameters
    );
  }

  /** The subtype's runtime is made, and need only be registered, when a frame first uses it. */
  newRenderer(
    subtype: string,
    parameters: RendererParameters & Record<string, unknown> = {}
  ): ANARIRenderer {
    const definition = this.#host.registry.definitionOf(subtype);
    return new ANARIRenderer(this, 'renderer', subtype, definition, parameters);
  }

  newFrame(parameters: FrameParameters): ANARIFrame {
    return new ANARIFrame(this, this.#host, this.#frameSubtype, parameters);
  }

  /**
   * Adds or replaces a renderer subtype. Subtypes that share a factory share its runtime, which is
   * destroyed when the last of them is replaced.
   */
  registerRenderer(subtype: string, factory: RuntimeFactory, options: RendererOptions = {}): this {
    this.#host.registry.register(subtype, factory, options);
    return this;
  }

  getObjectSubtypes(type: ObjectType): string[] {
    return Object.keys(this.#definitions(type));
  }

  getObjectInfo(type: ObjectType, subtype?: string): ObjectInfo {
    const info = {type, subtypes: this.getObjectSubtypes(type), extensions: this.extensions};
    if (subtype === undefined && info.subtypes.join() !== 'default') return info;
    const {description, parameters, open} = this.#definition(type, subtype ?? 'default');
    const channels = type === 'frame' ? {channels: Object.keys(CHANNEL_COMPONENTS)} : {};
    return {
      ...info,
      description,
      parameters: Object.keys(parameters),
      ...channels,
      ...(open && {open})
    };
  }

  /** Undefined if the subtype has no such parameter. */
  getParameterInfo(type: ObjectType, subtype: string, name: string): ParameterInfo | undefined {
    const {parameters} = this.#definition(type, subtype);
    if (!Object.hasOwn(parameters, name)) return undefined;
    const {read: _, ...info} = parameters[name];
    return structuredClone(info);
  }

  report(status: Status): void {
    this.#report(status);
  }

  noteCommit(object: ANARIObject): void {
    this.#builds.noteCommit(object);
    this.#host.worlds.noteCommit(object);
  }

  /**
   * Runs work that will commit objects when it ends, such as reading the rest of a model. Frames
   * wait for it in `settle`. Its signal aborts when the device is destroyed.
   */
  load<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    return this.#builds.include(work(this.#closing.signal));
  }

  /** Frees every frame and runtime, after submitting what they recorded. `device` lives on. */
  destroy(): void {
    const {frames, registry, link} = this.#host;
    for (const frame of frames) frame.destroy();
    this.#host.isDestroyed = true;
    this.#closing.abort();
    this.#builds.destroy();
    registry.destroy();
    link.submissions.flush();
  }

  #createRuntime(factory: RuntimeFactory): Runtime {
    const {graphics, submissions, memory, ended} = this.#host.link;
    // Work that is cut short by a lost device fails in ways that are no news.
    const report = (status: Status) => {
      if (!ended.aborted && !graphics.isLost) this.#report(status);
    };
    return factory(graphics, {report, builds: this.#builds, submissions, memory});
  }

  #releaseGpuMemory(): void {
    for (const frame of this.#host.frames) frame.release();
    this.#host.registry.destroy();
  }

  #definitions(type: ObjectType): Record<string, Subtype<unknown>> {
    const byType = this.#subtypes;
    if (type === 'renderer') return this.#host.registry.definitions;
    if (Object.hasOwn(byType, type)) return byType[type];
    throw new Error(`Unknown object type "${type}"; use one of ${Object.keys(byType).join(', ')}.`);
  }

  #definition<State>(type: ObjectType, subtype: string): Subtype<State> {
    const definitions = this.#definitions(type);
    if (Object.hasOwn(definitions, subtype)) return definitions[subtype] as Subtype<State>;
    throw unknownSubtypeError(type, subtype, Object.keys(definitions));
  }
}
