import {NumberList} from '../meshes/number-list.ts';
import {COMPONENTS, decodeColors, flipV, type Vertices} from '../meshes/vertices.ts';
import {COLOR_NAMES, findProperties, type PlyElement, whiteOf} from './header.ts';
import type {Run} from './records.ts';

const PROPERTY_NAMES = {
  positions: [['x'], ['y'], ['z']],
  normals: [
    ['nx', 'normal_x'],
    ['ny', 'normal_y'],
    ['nz', 'normal_z']
  ],
  uv0: [
    ['s', 'u', 'texture_u', 'texture_s'],
    ['t', 'v', 'texture_v', 'texture_t']
  ],
  colors: COLOR_NAMES
};

type AttributeName = keyof typeof PROPERTY_NAMES;

interface Attribute {
  name: AttributeName;
  properties: number[];
  list: NumberList<Float32Array | Float64Array>;
}

/** Collects the records of a `vertex` element. */
export class VertexReader {
  readonly #element: PlyElement;
  readonly #attributes: Attribute[] = [];

  constructor(element: PlyElement, isText: boolean) {
    this.#element = element;
    for (const name of Object.keys(PROPERTY_NAMES) as AttributeName[]) {
      const properties = findProperties(element, PROPERTY_NAMES[name]);
      if (!properties) continue;
      // Survey coordinates in text keep every digit, even where the header calls them floats.
      const isWide = isText || properties.some(at => element.properties[at].type !== 'float32');
      const Type = name === 'positions' && isWide ? Float64Array : Float32Array;
      const list = new NumberList<Float32Array | Float64Array>(
        Type,
        element.count * COMPONENTS[name]
      );
      this.#attributes.push({name, properties, list});
    }
    if (this.#attributes[0]?.name !== 'positions') {
      throw new Error('the vertices must have the properties x, y and z');
    }
  }

  /** Those read so far. */
  get positions(): NumberList<Float32Array | Float64Array> {
    return this.#attributes[0].list;
  }

  reserve(): void {
    for (const {name, list} of this.#attributes) {
      list.reserve(this.#element.count * COMPONENTS[name]);
    }
  }

  consume(run: Run): void {
    for (const {name, properties, list} of this.#attributes) {
      const size = COMPONENTS[name];
      const start = list.extend(run.count * size);
      for (const [component, property] of properties.entries()) {
        run.copy(property, list.data, start + component, size);
      }
    }
  }

  finish(): Vertices {
    const entries = this.#attributes.map(({name, properties, list}) => {
      const values = list.finish() as Float32Array;
      if (name === 'uv0') flipV(values);
      if (name === 'colors') decodeColors(values, whiteOf(this.#element.properties[properties[0]]));
      return [name, values];
    });
    return Object.fromEntries(entries);
  }
}
