import type {LightState} from '../../../device/index.ts';
import type {Features} from '../../gpu/index.ts';
import type {SceneStorage} from '../scene/scene-tables.ts';
import {Table} from '../scene/table.ts';
import {lowParts} from '../view/view-buffer.ts';
import {LIGHT, LIGHT_KINDS} from './layouts.ts';

/** A world's lights. */
export class LightTable {
  /** Replaced when they change. */
  features: Features = {};
  /** The radiance of the ambient lights. */
  ambient = [0, 0, 0];
  /** The others, in the table's order. */
  rows: readonly LightState[] = [];
  readonly #table: Table;

  constructor({heap}: SceneStorage) {
    this.#table = new Table(heap, LIGHT);
  }

  get addresses() {
    return {lights: this.#table.address, lightCount: this.rows.length, lightSummary: 0};
  }

  update(lights: readonly LightState[]): void {
    const ambient = lights.filter(({kind}) => kind === 'ambient');
    this.ambient = [0, 1, 2].map(channel =>
      ambient.reduce((sum, {emission}) => sum + emission[channel], 0)
    );
    this.rows = lights.filter(({kind}) => kind !== 'ambient');
    const rows = this.rows.map(light => ({
      ...light,
      kind: LIGHT_KINDS.indexOf(light.kind),
      positionHigh: light.position,
      positionLow: lowParts(light.position),
      outerCosine: Math.cos(light.outerAngle),
      innerCosine: Math.cos(light.innerAngle)
    }));
    this.#table.reserve(rows.length);
    this.#table.write(0, LIGHT.pack(rows));
  }

  free(): void {
    this.#table.free();
  }
}
