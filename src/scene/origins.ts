export interface Origin {
  location: URL | Blob;
  /** Among the meshes or the images of a `.clusters` file. */
  index?: number;
}

/** Where each streamed mesh, tiled image and environment came from, so that a saved scene can name it. */
export const origins = new WeakMap<object, Origin>();
