import type {AnyPart, SceneObjects} from './scene-objects.ts';

/** One of a model's sets of materials, such as a colour in which a product is sold. */
export interface Variant {
  name: string;
  /** Gives each surface its material in this variant, or its default where it has none. */
  apply(): void;
  /** Gives all surfaces their default materials. */
  reset(): void;
}

export function createVariants(
  names: string[],
  parts: AnyPart[],
  objects: SceneObjects
): Variant[] {
  const choices = parts.flatMap(part =>
    part.surfaces
      .filter(({variants}) => variants)
      .map(each => ({
        surface: objects.surfaceOf(each, part),
        fallback: objects.materialOf(each.material),
        materials: new Map(
          Object.entries(each.variants ?? {}).map(([name, material]) => [
            name,
            objects.materialOf(material)
          ])
        )
      }))
  );
  const choose = (name?: string) => {
    for (const {surface, fallback, materials} of choices) {
      const material = materials.get(name as string) ?? fallback;
      if (material !== surface.state.material)
        surface.setParameter('material', material).commitParameters();
    }
  };
  return names.map(name => ({name, apply: () => choose(name), reset: () => choose()}));
}
