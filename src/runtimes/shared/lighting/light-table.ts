import type {LightState, RendererState} from '../../../device/index.ts';
import {type Features, type Gpu, roundUp, Words} from '../../gpu/index.ts';
import type {SceneStorage} from '../scene/scene-tables.ts';
import {Table} from '../scene/table.ts';
import {lowParts} from '../view/view-buffer.ts';
import {EnvironmentStore} from './environment-store.ts';
import {lightOfSun} from './environment-sun.ts';
import {
  ENVIRONMENT,
  INTENSITY_ROW,
  LIGHT,
  LIGHT_KINDS,
  LIGHT_NODE,
  LIGHT_SUMMARY
} from './layouts.ts';
import {brightnessOf} from './light-branch.ts';
import {LightTree} from './light-tree.ts';

/** Up to this many local lights, raster shading takes each by itself at every pixel. */
const MOST_UNCLUSTERED = 16;

const NO_SUN = {toSun: [0, 0, 0], reachCosine: 2, ceiling: [0, 0, 0]};

/** An instance that is scaled to nothing leaves its lights no direction or area. */
function isCollapsed({kind, direction}: LightState): boolean {
  return kind !== 'point' && direction.every(part => part === 0);
}

/** From farther, a lamp gives nothing, and the square of its distance overflows the GPU's floats. */
const FARTHEST_LAMP = 1e18;

function isInRange({position}: LightState): boolean {
  return position.every(coordinate => Math.abs(coordinate) <= FARTHEST_LAMP);
}

function fill(table: Table, words: Uint32Array, rowWords: number): void {
  table.reserve(words.length / rowWords);
  table.write(0, words);
}

/** A world's lights. */
export class LightTable {
  /** Replaced when they change. */
  features: Features = {};
  /** The radiance of the ambient lights. */
  ambient = [0, 0, 0];
  /** The others, in the table's order: suns, with those of environments first; environments; local lights. */
  rows: readonly LightState[] = [];
  /** How many of them paths sample. The suns of environments do not count. */
  sampledCounts = {far: 0, near: 0};
  environments: EnvironmentStore;
  readonly #gpu: Gpu;
  readonly #tables;
  readonly #tree = new LightTree();
  /** The rows as they were last packed. */
  #packed = {words: new Words(0), rows: this.rows, leaves: this.#tree.leaves};

  constructor({gpu, heap}: SceneStorage) {
    this.#gpu = gpu;
    this.environments = new EnvironmentStore(gpu, []);
    this.#tables = {
      lights: new Table(heap, LIGHT),
      summary: new Table(heap, LIGHT_SUMMARY),
      nodes: new Table(heap, LIGHT_NODE),
      distributions: new Table(heap, INTENSITY_ROW),
      environments: new Table(heap, ENVIRONMENT)
    };
  }

  get addresses() {
    const {lights, summary} = this.#tables;
    return {lights: lights.address, lightCount: this.rows.length, lightSummary: summary.address};
  }

  /** For `lightBindings`. */
  get resources() {
    return {environments: this.environments.texture};
  }

  /** The radiance of the constant sky: the renderer's and that of the ambient lights. */
  skyWith({ambientColor, ambientRadiance}: RendererState): number[] {
    return this.ambient.map((own, channel) => own + ambientColor[channel] * ambientRadiance);
  }

  update(lights: readonly LightState[]): void {
    const ofKinds = (...kinds: LightState['kind'][]) =>
      lights.filter(light => kinds.includes(light.kind) && !isCollapsed(light));
    const ambient = ofKinds('ambient');
    const images = ofKinds('hdri');
    const locals = ofKinds('point', 'spot', 'quad').filter(isInRange);
    this.#storeEnvironments(images);
    const imageSuns = images.flatMap(image => {
      const sun = this.#entryOf(image)?.sun;
      return sun ? lightOfSun(image, sun) : [];
    });
    const suns = [...imageSuns, ...ofKinds('directional')];
    this.ambient = [0, 1, 2].map(channel =>
      ambient.reduce((sum, {emission}) => sum + emission[channel], 0)
    );
    this.rows = [...suns, ...images, ...locals];
    const farCount = suns.length + images.length;
    this.sampledCounts = {far: farCount - imageSuns.length, near: locals.length};
    this.features = {
      HAS_SUN_DISCS: suns.some(({radius}) => radius > 0),
      HAS_ENVIRONMENT: images.length > 0,
      HAS_LOCAL_LIGHTS: locals.length > 0,
      HAS_AREA_LIGHTS: locals.some(({radius}) => radius > 0),
      HAS_LIGHT_DISTRIBUTIONS: locals.some(({distribution}) => distribution),
      HAS_MANY_LIGHTS: locals.length > MOST_UNCLUSTERED
    };
    this.#write(imageSuns.length, suns.length, farCount);
  }

  free(): void {
    for (const table of Object.values(this.#tables)) table.free();
    this.#gpu.retire(this.environments);
  }

  #storeEnvironments(images: readonly LightState[]): void {
    const needed = [...new Set(images.flatMap(({environment}) => environment ?? []))];
    const old = this.environments;
    if (!old.holdsJust(needed)) {
      this.environments = new EnvironmentStore(this.#gpu, needed);
      this.#gpu.retire(old);
    }
    const entries = [...this.environments.entries.values()].map(entry => ({
      ...entry,
      ...(entry.sun ?? NO_SUN)
    }));
    fill(this.#tables.environments, ENVIRONMENT.pack(entries), ENVIRONMENT.words);
  }

  #entryOf({environment}: LightState) {
    return environment && this.environments.entries.get(environment);
  }

  /** Of a far light, on a surface that faces it. */
  #irradianceOf(light: LightState): number {
    const {emission, environment} = light;
    const entry = this.#entryOf(light);
    const factor =
      entry && environment ? (Math.PI * entry.meanBrightness * environment.unit) / 3 : 1;
    return brightnessOf(emission) * factor;
  }

  /** Gives the address of each. */
  #writeDistributions(): Map<LightState['distribution'], number> {
    const distinct = [...new Set(this.rows.map(({distribution}) => distribution))].filter(
      one => one !== undefined
    );
    const values = Float32Array.from(distinct.flatMap(one => [...one.values]));
    const words = new Words(roundUp(values.length, INTENSITY_ROW.words));
    words.f32.set(values);
    fill(this.#tables.distributions, words.u32, INTENSITY_ROW.words);
    const addresses = new Map();
    let {address} = this.#tables.distributions;
    for (const distribution of distinct) {
      addresses.set(distribution, address);
      address += distribution.values.length;
    }
    return addresses;
  }

  #write(imageSunCount: number, sunCount: number, farCount: number): void {
    const {rows} = this;
    const tables = this.#tables;
    // Paths find an environment's sun in its image.
    const irradiances = rows
      .slice(0, farCount)
      .map((light, index) => (index < imageSunCount ? 0 : this.#irradianceOf(light)));
    const farIrradiance = irradiances.reduce((sum, one) => sum + one, 0);
    const stored = [...this.environments.entries.keys()];
    this.#tree.update(rows, farCount);
    const {nodes, leaves} = this.#tree;
    const distributions = this.#writeDistributions();
    const rowOf = (light: LightState, index: number) => ({
      kind: LIGHT_KINDS.indexOf(light.kind),
      positionHigh: light.position,
      positionLow: lowParts(light.position),
      radius: light.radius,
      direction: light.direction,
      emission: light.emission.map(part => part * (light.environment?.unit ?? 1)),
      outerCosine: Math.cos(light.outerAngle),
      innerCosine: Math.cos(light.innerAngle),
      edge1: light.edge1,
      edge2: light.edge2,
      isVisible: Number(light.visible),
      link: light.environment
        ? tables.environments.address + stored.indexOf(light.environment) * ENVIRONMENT.words
        : leaves[index],
      share: irradiances[index] / farIrradiance || 0,
      distributionSize: light.distribution?.size ?? [0, 0],
      distribution: distributions.get(light.distribution) ?? 0
    });
    const before = this.#packed;
    const words = before.words.resized(rows.length * LIGHT.words);
    rows.forEach((light, index) => {
      const standsAlone = index >= farCount && !light.distribution;
      if (standsAlone && light === before.rows[index] && leaves[index] === before.leaves[index])
        return;
      LIGHT.write(words, index * LIGHT.words, rowOf(light, index));
    });
    this.#packed = {words, rows, leaves};
    fill(tables.lights, words.u32, LIGHT.words);
    fill(tables.nodes, nodes.u32, LIGHT_NODE.words);
    const summary = {sunCount, farCount, farIrradiance, nodes: tables.nodes.address};
    fill(tables.summary, LIGHT_SUMMARY.pack([summary]), LIGHT_SUMMARY.words);
  }
}
