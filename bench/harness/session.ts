import {join} from 'node:path';
import {ANARIDevice, type ANARIGeometry} from 'lumanari';
import type {SourceMesh} from 'lumanari/clusters';
import {createHeadlessDevice, type HeadlessOptions} from 'lumanari/node';
import {type Picture, writePng} from '../../examples/png.ts';
import {readDragon} from '../../examples/scenes/dragon.ts';
import {newField, type Scene} from '../../examples/scenes/field.ts';
import {newMeshGeometry} from '../../examples/scenes/meshes.ts';
import type {Check} from './case.ts';
import type {Options} from './options.ts';

const DEVICES = {
  full: {},
  /** Renders as `portable` does, but can tell how long that took. */
  timedPortable: {portable: true, optionalFeatures: ['timestamp-query']},
  portable: {portable: true}
} satisfies Record<string, HeadlessOptions>;

export type DeviceKind = keyof typeof DEVICES;

/** What the cases of one run share, so that the dragon is read once, and built once a device. */
export class Session {
  readonly options: Options;
  readonly #devices = new Map<DeviceKind, ANARIDevice>();
  readonly #dragons = new Map<ANARIDevice, ANARIGeometry>();
  readonly #complaints: Check[] = [];
  #dragon: Promise<SourceMesh> | undefined;

  constructor(options: Options) {
    this.options = options;
  }

  async device(kind: DeviceKind = 'full'): Promise<ANARIDevice> {
    const anari = this.#devices.get(kind) ?? (await this.#newDevice(kind));
    this.#devices.set(kind, anari);
    return anari;
  }

  dragon(): Promise<SourceMesh> {
    this.#dragon ??= readDragon(this.options.dragon);
    return this.#dragon;
  }

  async dragonField(anari: ANARIDevice, size: number): Promise<Scene> {
    const geometry = this.#dragons.get(anari) ?? newMeshGeometry(anari, await this.dragon());
    this.#dragons.set(anari, geometry);
    return newField(anari, geometry, size);
  }

  /** Returns the file's name in the output folder. */
  async savePicture(work: string, picture: Picture): Promise<string> {
    const name = `${work
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-')}.png`;
    await writePng(join(this.options.out, name), picture);
    return name;
  }

  /** The devices' errors, as failed checks, and their warnings since the last call. */
  takeComplaints(): Check[] {
    return this.#complaints.splice(0);
  }

  destroy(): void {
    for (const anari of this.#devices.values()) {
      anari.destroy();
      anari.device.destroy();
    }
  }

  async #newDevice(kind: DeviceKind): Promise<ANARIDevice> {
    const graphics = await createHeadlessDevice(DEVICES[kind]);
    const complain = (passed: boolean, description: string) => {
      if (this.#complaints.some(other => other.description === description)) return;
      this.#complaints.push({passed, description});
    };
    (graphics.handle as GPUDevice).addEventListener('uncapturederror', ({error}) =>
      complain(false, error.message)
    );
    return new ANARIDevice(graphics, {
      onStatus({severity, message}) {
        if (severity !== 'info') complain(severity !== 'error', `${severity}: ${message}`);
      }
    });
  }
}
