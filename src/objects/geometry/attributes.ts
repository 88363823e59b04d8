import {type NumericData, numericArray, unitOf} from '../array.ts';
import {color, ParameterFault, positive, type Values} from '../parameter.ts';
import {MESH_ATTRIBUTES, type MeshAttribute} from './mesh.ts';

const PARAMETER_NAMES = {
  normals: 'normal',
  tangents: 'tangent',
  uv0: 'attribute0',
  uv1: 'attribute1',
  colors: 'color'
} as const;

const ALLOWED_COMPONENTS: Record<MeshAttribute, number[]> = {
  normals: [3],
  tangents: [3, 4],
  uv0: [1, 2, 3, 4],
  uv1: [1, 2, 3, 4],
  colors: [1, 2, 3, 4]
};

/** What an attribute has one value for, in order of priority. */
const SCOPES = ['faceVarying', 'vertex', 'primitive'] as const;

type Scope = (typeof SCOPES)[number];

export interface Attribute {
  name: MeshAttribute;
  scope: Scope | 'constant';
  /** `MESH_ATTRIBUTES[name]` numbers an element. */
  values: Float32Array;
}

const colorParameters = {
  color: color({description: "Multiplies the material's colour."}),
  'vertex.color': numericArray('color')({
    description: 'A colour a vertex. Integers are normalised.'
  }),
  'primitive.color': numericArray('color')({description: 'A colour a primitive.'})
};

export const commonParameters = {
  'vertex.position': numericArray('vec3')({description: 'Three numbers a vertex.'}),
  'primitive.index': numericArray('integer')({
    description: 'The vertices of each primitive. Unset, consecutive ones.'
  }),
  positionPrecision: positive({
    description:
      'Step of the grid that positions snap to, rounded down to a power of two. ' +
      'Unset, it follows from the mesh.'
  }),
  ...colorParameters
};

export const coordinateParameters = {
  'vertex.attribute0': numericArray('vec2')({description: 'Texture coordinates.'}),
  'vertex.attribute1': numericArray('vec2')({description: 'A second set.'}),
  'primitive.attribute0': numericArray('vec2')({description: '`attribute0` a primitive.'}),
  'primitive.attribute1': numericArray('vec2')({description: '`attribute1` a primitive.'})
};

export type CommonValues = Values<typeof commonParameters>;

function srgbToLinear(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

/** Copies `count` elements as floats, padded from (0, 0, 0, 1). */
function readAttribute(
  {data, srgb, components: declared}: NumericData,
  name: MeshAttribute,
  count: number,
  scope: Scope
): Float32Array {
  const components = count === 0 ? ALLOWED_COMPONENTS[name][0] : data.length / count;
  const parameter = `${scope}.${PARAMETER_NAMES[name]}`;
  const allowed = ALLOWED_COMPONENTS[name];
  const expected = declared && count > 0 && allowed.includes(declared) ? [declared] : allowed;
  if (!expected.includes(components)) {
    const elements = {faceVarying: 'corners', vertex: 'vertices', primitive: 'primitives'}[scope];
    throw new ParameterFault(
      `must have ${expected.join(' or ')} numbers for each of the ${count} ` +
        `${elements}, but has ${data.length} in all`,
      parameter
    );
  }
  const size = MESH_ATTRIBUTES[name];
  const values = new Float32Array(count * size);
  const scale = 1 / unitOf(data);
  for (let element = 0; element < count; element++) {
    if (size === 4) values[element * 4 + 3] = 1;
    for (let component = 0; component < Math.min(size, components); component++) {
      const value = data[element * components + component] * scale;
      // Exporters write NaN for the normals and coordinates of degenerate faces.
      if (!Number.isFinite(value)) continue;
      values[element * size + component] = srgb && component < 3 ? srgbToLinear(value) : value;
    }
  }
  return values;
}

/** Reads each attribute from the scope of highest priority that has it. */
export function readAttributes(
  values: Pick<CommonValues, 'color'>,
  counts: Partial<Record<Scope, number>>
): Attribute[] {
  const arrays = values as unknown as Record<string, NumericData | undefined>;
  return (Object.keys(MESH_ATTRIBUTES) as MeshAttribute[]).flatMap((name): Attribute[] => {
    for (const scope of SCOPES) {
      const array = arrays[`${scope}.${PARAMETER_NAMES[name]}`];
      if (!array) continue;
      return [{name, scope, values: readAttribute(array, name, counts[scope] ?? 0, scope)}];
    }
    if (name !== 'colors' || !values.color) return [];
    return [{name, scope: 'constant', values: Float32Array.from(values.color)}];
  });
}

/** Copies elements of `size` numbers; `sourceOf` gives the element that goes to each place. */
export function gather<Numbers extends Float32Array | Float64Array>(
  source: Numbers,
  size: number,
  count: number,
  sourceOf: (element: number) => number
): Numbers {
  const result = new (source.constructor as new (length: number) => Numbers)(count * size);
  for (let element = 0; element < count; element++) {
    const from = sourceOf(element) * size;
    for (let component = 0; component < size; component++) {
      result[element * size + component] = source[from + component];
    }
  }
  return result;
}

/** Lays attributes of any scope out over `count` new vertices. */
export function spreadAttributes(
  attributes: Attribute[],
  count: number,
  sourceOf: Partial<Record<Scope, (vertex: number) => number>>
): Partial<Record<MeshAttribute, Float32Array>> {
  return Object.fromEntries(
    attributes.map(({name, scope, values}) => {
      const elementOf = (scope !== 'constant' && sourceOf[scope]) || (() => 0);
      return [name, gather(values, MESH_ATTRIBUTES[name], count, elementOf)];
    })
  );
}
