/** A thread a row. `source` has the number of items and the rows in each, their addresses, then their words. */
export const scatterWgsl = /* wgsl */ `
@compute @workgroup_size(SCATTER_THREADS)
fn scatter(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) grid: vec3u) {
  const FIRST_ADDRESS = 2u;
  let itemCount = source[0];
  let rowsEach = source[1];
  for (var row = thread.x; row < itemCount * rowsEach; row += grid.x * SCATTER_THREADS) {
    let at = FIRST_ADDRESS + itemCount + row * 4u;
    let first = source[FIRST_ADDRESS + row / rowsEach] / 4u;
    tables[first + row % rowsEach] = vec4u(source[at], source[at + 1u], source[at + 2u], source[at + 3u]);
  }
}
`;
