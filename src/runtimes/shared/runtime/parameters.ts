import {integer, limit, type RendererState, type Values} from '../../../device/index.ts';

/** The sizes of the pools that every runtime draws from. */
const budgetParameters = {
  geometryBudgetBytes: limit({
    description:
      'GPU memory for cluster pages and what deforms them. Pages also keep to one buffer.',
    default: 512 << 20,
    minimum: 0
  }),
  textureBudgetBytes: limit({
    description: 'GPU memory for the tiles of images. Past it, their detail is lowered evenly.',
    default: 512 << 20,
    minimum: 0
  })
};

/** The detail that a runtime draws a scene at, and the memory that it may spend on it. */
export function sceneParameters(defaults: {pixelError: number}) {
  return {
    pixelError: limit({
      description:
        'How far, in pixels, the drawn surface may be from the true one. 0 is full detail.',
      default: defaults.pixelError,
      minimum: 0
    }),
    lodLevel: integer({
      description: 'Draws this level everywhere: 0 is full detail. -1 selects by `pixelError`.',
      default: -1,
      minimum: -1,
      maximum: 0xffff
    }),
    ...budgetParameters
  };
}

export type SceneOptions = RendererState & Values<ReturnType<typeof sceneParameters>>;
