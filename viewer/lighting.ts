import {toRadians} from '@math.gl/core';
import type {ANARIArray, ANARIDevice, ANARILight, ANARIWorld} from 'lumanari';
import {newPanorama, SKIES} from '../examples/scenes/skies.ts';
import {type UpAxis, upright} from './navigation.ts';
import type {Settings} from './settings.ts';

const NO_ENVIRONMENT = 'none';
const SUN_COLOR = [1, 0.96, 0.9];
const WORLD_LISTS = ['instance', 'surface', 'light'] as const;

/** For a model, whose own lights differ between exporters by a factor of hundreds. Angles in degrees. */
export const STUDIO = {
  sun: 2,
  sunAzimuth: -35,
  sunElevation: 45,
  sunSize: 1,
  environment: 'studio',
  strength: 1,
  rotation: 0,
  backdrop: false,
  sceneLights: false
};

/** For a scene that says how it is lit. */
export const AS_DESCRIBED = {...STUDIO, sun: 0, environment: NO_ENVIRONMENT, sceneLights: true};

function differ(list: readonly unknown[], other: readonly unknown[]): boolean {
  return list.length !== other.length || list.some((item, index) => item !== other[index]);
}

/** Adds a sun and an environment to a world's own lights, or puts them in their place. */
export class Lighting {
  /** Edit them in place, and then `apply`. */
  readonly settings = {...STUDIO};
  readonly #anari: ANARIDevice;
  readonly #panoramas = new Map<string, ANARIArray>();
  readonly #sun: ANARILight;
  #environment: ANARILight | undefined;
  #source: ANARIWorld;
  #lit: ANARIWorld;
  #applied = '';

  constructor(anari: ANARIDevice) {
    this.#anari = anari;
    this.#sun = anari.newLight('directional', {name: 'sun', color: SUN_COLOR});
    this.#source = anari.newWorld();
    this.#lit = anari.newWorld();
  }

  get environmentNames(): string[] {
    return [...new Set([NO_ENVIRONMENT, ...Object.keys(SKIES), ...this.#panoramas.keys()])];
  }

  get sceneLightCount(): number {
    return this.#source.state.light.length;
  }

  /** Makes a panorama one of the choices, and chooses it. */
  addEnvironment(name: string, radiance: ANARIArray, backdrop: boolean): void {
    this.#panoramas.set(name, radiance);
    Object.assign(this.settings, {environment: name, backdrop});
    this.#applied = '';
  }

  /** A panorama of the user's own stays, as it was opened to be tried on models. */
  reset(preset: typeof STUDIO, asked: Settings): void {
    const {environment, backdrop} = this.settings;
    const isUsers = this.#panoramas.has(environment) && !Object.hasOwn(SKIES, environment);
    const fitting = Object.entries(asked).filter(
      ([name, value]) => typeof value === typeof STUDIO[name as keyof typeof STUDIO]
    );
    Object.assign(this.settings, preset, Object.fromEntries(fitting));
    if (!this.environmentNames.includes(this.settings.environment))
      this.settings.environment = preset.environment;
    if (isUsers && preset === STUDIO) Object.assign(this.settings, {environment, backdrop});
  }

  /** The scene's world under these lights. */
  get world(): ANARIWorld {
    return this.#lit;
  }

  /** Takes another scene's world, which it never changes. */
  attach(world: ANARIWorld): void {
    this.#source = world;
    this.#lit = this.#anari.newWorld();
  }

  /** Commits only if something differs, since that makes renderers start their pictures again. */
  apply(upAxis: UpAxis): void {
    const source = this.#source;
    const key = JSON.stringify([this.settings, upAxis, source.id, source.version]);
    if (key === this.#applied) return;
    this.#applied = key;
    const {instance, surface, light: own} = source.state;
    const light = [
      ...(this.settings.sceneLights ? own : []),
      ...this.#suns(upAxis),
      ...this.#environments(upAxis)
    ];
    const before = this.#lit.state;
    const lists = {instance, surface, light};
    if (WORLD_LISTS.some(name => differ(lists[name], before[name])))
      this.#lit.setParameters(lists).commitParameters();
  }

  #suns(upAxis: UpAxis): ANARILight[] {
    const {sun: irradiance, sunAzimuth, sunElevation, sunSize} = this.settings;
    if (irradiance === 0) return [];
    const [azimuth, elevation, angularDiameter] = toRadians([sunAzimuth, sunElevation, sunSize]);
    const across = Math.cos(elevation);
    const travel = [-across * Math.sin(azimuth), -Math.sin(elevation), -across * Math.cos(azimuth)];
    const parameters = {direction: upright(upAxis, travel), irradiance, angularDiameter};
    return [
      this.#sun.setParameters({...parameters, visible: this.settings.backdrop}).commitParameters()
    ];
  }

  #environments(upAxis: UpAxis): ANARILight[] {
    const {environment: name, strength, rotation, backdrop} = this.settings;
    if (!this.#panoramas.has(name) && Object.hasOwn(SKIES, name))
      this.#panoramas.set(name, newPanorama(this.#anari, SKIES[name]));
    const radiance = this.#panoramas.get(name);
    if (!radiance) return [];
    const turn = toRadians(rotation);
    const parameters = {
      radiance,
      scale: strength,
      visible: backdrop,
      up: upright(upAxis, [0, 1, 0]),
      direction: upright(upAxis, [Math.cos(turn), 0, -Math.sin(turn)])
    };
    this.#environment?.setParameters(parameters).commitParameters();
    this.#environment ??= this.#anari.newLight('hdri', parameters);
    return [this.#environment];
  }
}
