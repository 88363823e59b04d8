/** A built mesh as if it were a file's, with every read passed through `intercept`. */
export function streamedFrom(built, intercept = (_page, _signal): unknown => undefined) {
  const {pages, dependencies, ...mesh} = built;
  const readPage = async (page, signal) => {
    await intercept(page, signal);
    return {words: pages[page], dependencies: dependencies[page]};
  };
  return {
    ...mesh,
    bounds: {min: [-2, -2, -2], max: [2, 2, 2]},
    pageCount: pages.length,
    root: pages[0],
    readPage
  };
}

export function streamedSurface(anari, source, parameters = {}) {
  const geometry = anari.newGeometry('clusters', {source, ...parameters});
  return anari.newSurface({geometry, material: anari.newMaterial('matte')});
}
