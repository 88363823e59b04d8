/** A thread a source vertex: morph targets, then joints, as in glTF 2.0, section 3.7.3. */
export const poseVerticesWgsl = /* wgsl */ `
// Keeps any two vertices within the widened positions of each other.
const FARTHEST = f32(1u << (WIDE_POSITION_BITS - 2u));

struct Vertex {
  position: vec3f,
  normal: vec3f,
  tangent: vec3f,
}

fn vectorOf(values: u32, at: u32) -> vec3f {
  if values == 0u {
    return vec3f();
  }
  return bitcast<vec3f>(tripleAt(values + at));
}

fn morphed(job: PoseJob, index: u32) -> Vertex {
  var vertex = Vertex();
  for (var at = 0u; at < job.termCount; at++) {
    let term = loadTerm(job.terms + at * TERM_WORDS);
    vertex.position += term.weight * vectorOf(term.positions, index * 3u);
    vertex.normal += term.weight * vectorOf(term.normals, index * 3u);
    vertex.tangent += term.weight * vectorOf(term.tangents, index * 4u);
  }
  return vertex;
}

// Its columns are the rows of the transform.
fn jointAt(job: PoseJob, index: u32) -> mat3x4f {
  let joint = loadJoint(job.palette + index * JOINT_WORDS);
  return mat3x4f(joint.x, joint.y, joint.z);
}

fn blendedJoints(job: PoseJob, index: u32) -> mat3x4f {
  if job.influences == 0u {
    return jointAt(job, 0u);
  }
  var blend = mat3x4f();
  for (var at = index * job.influences; at < (index + 1u) * job.influences; at++) {
    let weight = bitcast<f32>(tables[job.weights + at]);
    if weight > 0.0 {
      blend += weight * jointAt(job, tables[job.joints + at]);
    }
  }
  return blend;
}

fn poseVertex(job: PoseJob, index: u32) {
  let vertex = morphed(job, index);
  let rows = blendedJoints(job, index);
  let position = vec3i(round(clamp(vec4f(vertex.position, 1.0) * rows, vec3f(-FARTHEST), vec3f(FARTHEST))));
  let at = job.posedVertices + index * POSED_WORDS;
  for (var axis = 0u; axis < 3u; axis++) {
    tables[at + axis] = bitcast<u32>(position[axis]);
  }

  let linear = scaledToOne(transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz)));
  let handedness = signNotZero(determinant(linear));
  const UP = vec3f(0.0, 0.0, 1.0);
  tables[at + POSED_NORMAL] = packDirection(normalizeOr(cofactorsOf(linear) * vertex.normal * handedness, UP), false);

  let tangents = loadTerm(job.terms).tangents;
  if tangents != 0u {
    let isMirrored = bitcast<f32>(tables[tangents + index * 4u + 3u]) * handedness < 0.0;
    tables[at + POSED_TANGENT] = packDirection(normalizeOr(linear * vertex.tangent, UP), isMirrored);
  }
}

@compute @workgroup_size(DEFORM_THREADS)
fn poseVertices(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) grid: vec3u) {
  for (var row = thread.y; row < batch.count; row += grid.y) {
    let job = jobs[row];
    for (var index = thread.x; index < job.vertexCount; index += grid.x * DEFORM_THREADS) {
      poseVertex(job, index);
    }
  }
}
`;
