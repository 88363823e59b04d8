import type {
  ANARICamera,
  ANARIGeometry,
  ANARIGroup,
  ANARIInstance,
  ANARILight,
  ANARIMaterial,
  ANARIObject,
  ANARISampler,
  ANARISurface
} from 'lumanari';

interface ObjectsByType {
  instance: ANARIInstance;
  light: ANARILight;
  camera: ANARICamera;
  group: ANARIGroup;
  surface: ANARISurface;
  geometry: ANARIGeometry;
  material: ANARIMaterial;
  sampler: ANARISampler;
}

export interface NamedObject {
  name: string;
  object: ANARIObject;
  /** Where the name is that of one of an instance's placements, as a glTF node's is, its index. */
  placement?: number;
}

/**
 * A scene's objects, by the names that its file gives them. Names need not be unique.
 *
 * @example
 * objects.get('Paint', 'material')?.setParameter('baseColor', [1, 0, 0]).commitParameters();
 */
export class NamedObjects {
  readonly #byName = new Map<string, NamedObject[]>();

  /** The first object of that name. With no type, instances come before what they place. */
  get(name: string): ANARIObject | undefined;
  get<Type extends keyof ObjectsByType>(name: string, type: Type): ObjectsByType[Type] | undefined;
  get(name: string, type?: string): ANARIObject | undefined {
    const named = this.getAll(name).map(({object}) => object);
    const found = named.find(object => object.type === (type ?? 'instance'));
    return found ?? (type ? undefined : named[0]);
  }

  getAll(name: string): readonly NamedObject[] {
    return this.#byName.get(name.normalize()) ?? [];
  }

  *[Symbol.iterator](): Iterator<NamedObject> {
    for (const named of this.#byName.values()) yield* named;
  }

  /** An object with no name is left out. */
  add(name: string | undefined, object: ANARIObject, placement?: number): void {
    if (!name) return;
    const entry = placement === undefined ? {name, object} : {name, object, placement};
    const key = name.normalize();
    if (!this.#byName.get(key)?.push(entry)) this.#byName.set(key, [entry]);
  }

  clear(): void {
    this.#byName.clear();
  }
}
