/** Decodes clusters where they lie in their pages. Needs the binding `pool`. */
export const clusterWgsl = /* wgsl */ `
const WIDTH_MASK = (1u << WIDTH_BITS) - 1u;

struct Cluster {
  record: Record,
  // Word addresses of its parts.
  triangles: u32,
  positions: u32,
  directory: u32,
  positionWidths: vec3u,
}

struct Stream {
  step: f32,
  // Word addresses of each component's least value, and of the packed elements.
  least: u32,
  elements: u32,
  components: u32,
  widths: vec4u,
}

struct MeshBox {
  center: vec3f,
  halfSize: vec3f,
}

fn poolWord(address: u32) -> u32 {
  return pool[address / 4u][address % 4u];
}

// A mesh's address is that of its first page's number in the pool, which its page table follows.
fn firstPageNumber(mesh: u32) -> u32 {
  return poolWord(mesh);
}

// 0 if the page is not resident.
fn pageAddress(mesh: u32, page: u32) -> u32 {
  return poolWord(mesh + 1u + page);
}

fn isCluster(record: Record) -> bool {
  return record.vertexCount > 0u;
}

// Around a root cluster and the hierarchy's top record, which follows it and holds all finer levels.
fn boxOfMesh(rootAddress: u32) -> MeshBox {
  let root = loadRecord(rootAddress);
  var low = vec3f(root.boxMin) * root.step;
  var high = vec3f(root.boxMax) * root.step;
  let top = loadRecord(rootAddress + RECORD_WORDS);
  if top.count > 0u {
    low = min(low, vec3f(top.boxMin) * top.step);
    high = max(high, vec3f(top.boxMax) * top.step);
  }
  return MeshBox((low + high) / 2.0, (high - low) / 2.0);
}

fn unpackWidths(packed: u32) -> vec4u {
  return (vec4u(packed) >> (vec4u(0u, 1u, 2u, 3u) * WIDTH_BITS)) & vec4u(WIDTH_MASK);
}

fn wordsFor(bits: u32) -> u32 {
  return (bits + 31u) / 32u;
}

// The 32 bits from \`shift\` bits into \`low\`. Two shifts, since one by 32 would wrap to none.
fn bitsAcross(low: u32, high: u32, shift: u32) -> u32 {
  return (low >> shift) | ((high << 1u) << (31u - shift));
}

fn lowBits(value: u32, count: u32) -> u32 {
  return value & ((1u << count) - 1u);
}

fn readBits(address: u32, bit: u32, count: u32) -> u32 {
  let word = address + bit / 32u;
  return lowBits(bitsAcross(poolWord(word), poolWord(word + 1u), bit % 32u), count);
}

fn openCluster(address: u32) -> Cluster {
  let record = loadRecord(address);
  let widths = unpackWidths(record.positionWidths).xyz;
  let triangles = address + record.offset;
  let positions = triangles + wordsFor(record.count * 3u * INDEX_BITS);
  let directory = positions + wordsFor(record.vertexCount * (widths.x + widths.y + widths.z));
  return Cluster(record, triangles, positions, directory, widths);
}

fn cornersOf(cluster: Cluster, triangle: u32) -> vec3u {
  let packed = readBits(cluster.triangles, triangle * 3u * INDEX_BITS, 3u * INDEX_BITS);
  return (vec3u(packed) >> (vec3u(0u, 1u, 2u) * INDEX_BITS)) & vec3u((1u << INDEX_BITS) - 1u);
}

fn gridPosition(cluster: Cluster, vertex: u32) -> vec3i {
  let widths = cluster.positionWidths;
  let bit = vertex * (widths.x + widths.y + widths.z);
  let word = cluster.positions + bit / 32u;
  let words = vec4u(poolWord(word), poolWord(word + 1u), poolWord(word + 2u), poolWord(word + 3u));
  let fromX = vec3u(
    bitsAcross(words.x, words.y, bit % 32u),
    bitsAcross(words.y, words.z, bit % 32u),
    bitsAcross(words.z, words.w, bit % 32u));
  let fromY = vec2u(bitsAcross(fromX.x, fromX.y, widths.x), bitsAcross(fromX.y, fromX.z, widths.x));
  let fromZ = bitsAcross(fromY.x, fromY.y, widths.y);
  let offset = vec3u(lowBits(fromX.x, widths.x), lowBits(fromY.x, widths.y), lowBits(fromZ, widths.z));
  return cluster.record.boxMin + vec3i(offset);
}

fn hasStream(cluster: Cluster, stream: u32) -> bool {
  return (cluster.record.streams & (1u << stream)) != 0u;
}

fn openStream(cluster: Cluster, stream: u32) -> Stream {
  let entry = poolWord(cluster.directory + countOneBits(lowBits(cluster.record.streams, stream)));
  let start = cluster.triangles + (entry >> STREAM_OFFSET_SHIFT);
  let components = STREAM_COMPONENTS[stream];
  let step = bitcast<f32>(poolWord(start));
  return Stream(step, start + 1u, start + 1u + components, components, unpackWidths(entry));
}

fn streamElement(stream: Stream, index: u32) -> vec4i {
  var bit = index * dot(stream.widths, vec4u(1u));
  var element = vec4u();
  for (var component = 0u; component < stream.components; component++) {
    let width = stream.widths[component];
    element[component] = poolWord(stream.least + component) + readBits(stream.elements, bit, width);
    bit += width;
  }
  return bitcast<vec4i>(element);
}

fn streamValue(stream: Stream, index: u32) -> vec4f {
  return vec4f(streamElement(stream, index)) * stream.step;
}
`;
