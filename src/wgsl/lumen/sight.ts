/** Shows the world as rays find it. */
export const sightWgsl = /* wgsl */ `
const UNCOVERED_COLOR = vec3f(1.0, 0.0, 1.0);

fn colorOfSight(view: View, ray: WorldRay, hit: WorldHit) -> vec3f {
  let cached = cachedLightAt(view, hit);
  let facing = 0.25 + 0.75 * abs(dot(hit.normal, ray.direction));
  switch debugView {
    case VIEW_CARDS: {
      return select(distinctColor(cached.card) * facing, UNCOVERED_COLOR, cached.card == NO_ID);
    }
    case VIEW_CARD_ALBEDO: {
      return cached.albedo;
    }
    case VIEW_SURFACE_CACHE: {
      return cached.emission + cached.albedo * (cached.direct + cached.indirect);
    }
    default: {
      return 0.5 + 0.5 * hit.normal;
    }
  }
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn sight(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  if any(thread.xy >= view.size) {
    return;
  }
  let through = rayThrough(view, vec2f(thread.xy) + 0.5);
  let start = through.origin + view.near * through.direction;
  let ray = WorldRay(start, normalize(through.direction), FAR_AWAY, vec3f(), 0.0, RAY_REFLECTION, false);
  let fieldStage = select(STAGE_GLOBAL_FIELD, STAGE_MESH_FIELD, debugView == VIEW_MESH_FIELDS);
  let hit = sightWorld(view, ray, select(STAGE_NONE, fieldStage, debugView == VIEW_MESH_FIELDS || debugView == VIEW_GLOBAL_FIELD));
  var color = vec3f();
  if hit.placement != NO_ID {
    color = colorOfSight(view, ray, hit);
  }
  textureStore(radiance, thread.xy, vec4f(color, 1.0));
}
`;
