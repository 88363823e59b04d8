export const JOINS = ['none', 'images', 'colors'] as const;
/** What may differ between the materials of meshes that are joined. `colors` includes `images`. */
export type Join = (typeof JOINS)[number];
