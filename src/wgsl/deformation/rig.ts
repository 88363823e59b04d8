/** What the deformation kernels share. `tables` and `pool` are plain words here. */
export const rigWgsl = /* wgsl */ `
fn rowAt(address: u32) -> vec4u {
  return vec4u(tables[address], tables[address + 1u], tables[address + 2u], tables[address + 3u]);
}

fn tripleAt(address: u32) -> vec3u {
  return vec3u(tables[address], tables[address + 1u], tables[address + 2u]);
}

fn entryAt(job: PoseJob, index: u32) -> RigEntry {
  return loadRigEntry(job.rig + index * RIG_ENTRY_WORDS);
}

fn isClusterEntry(entry: RigEntry) -> bool {
  return entry.positions != 0u;
}

fn itemOf(job: PoseJob, entry: RigEntry, index: u32) -> u32 {
  return tables[job.rig + entry.items + index];
}

// 0 if it is not resident.
fn pageOf(job: PoseJob, entry: RigEntry) -> u32 {
  return pool[job.mesh + 1u + entry.page];
}

fn extentAt(job: PoseJob, index: u32) -> Extent {
  return loadExtent(job.extents + index * EXTENT_WORDS);
}

fn storeExtent(job: PoseJob, index: u32, extent: Extent) {
  let at = job.extents + index * EXTENT_WORDS;
  for (var axis = 0u; axis < 3u; axis++) {
    tables[at + EXTENT_AT_BOX_MIN + axis] = bitcast<u32>(extent.boxMin[axis]);
    tables[at + EXTENT_AT_BOX_MAX + axis] = bitcast<u32>(extent.boxMax[axis]);
    tables[at + EXTENT_AT_SPHERE + axis] = bitcast<u32>(extent.sphere[axis]);
  }
  tables[at + EXTENT_AT_SPHERE + 3u] = bitcast<u32>(extent.sphere.w);
  tables[at + EXTENT_AT_ERROR] = bitcast<u32>(extent.error);
  tables[at + EXTENT_AT_DRIFT] = bitcast<u32>(extent.drift);
}

const POSED_NORMAL = 3u;
const POSED_TANGENT = 4u;

fn posedPosition(vertices: u32, vertex: u32) -> vec3i {
  return bitcast<vec3i>(tripleAt(vertices + vertex * POSED_WORDS));
}

// As a widened stream holds it.
fn packDirection(direction: vec3f, isMirrored: bool) -> u32 {
  let encoded = vec2u(round((octahedralFromUnit(direction) + 1.0) * OCTAHEDRAL_UNIT));
  return encoded.x | (encoded.y << DIRECTION_BITS) | (u32(isMirrored) << (2u * DIRECTION_BITS));
}

fn posedNormal(vertices: u32, vertex: u32) -> vec3f {
  let packed = tables[vertices + vertex * POSED_WORDS + POSED_NORMAL];
  let encoded = vec2u(packed & ((1u << DIRECTION_BITS) - 1u), packed >> DIRECTION_BITS);
  return unitFromOctahedral(vec2f(encoded) / OCTAHEDRAL_UNIT - 1.0);
}
`;
