/** The light that a path's ray meets by chance, each weighed against next-event estimation. */
export const gatherWgsl = /* wgsl */ `
// A hit, with its material evaluated.
struct Interaction {
  hit: Hit,
  point: HitPoint,
  material: Material,
  shading: Shading,
}

fn interactionAt(view: View, path: Path, hit: Hit) -> Interaction {
  let direction = path.query.direction;
  let point = pointOfHit(view, hit, direction, beamOfCone(direction, path.width + path.spread * hit.distance));
  var material = materialAt(point.surface.material);
  if HAS_TRANSMISSION {
    material.ior /= iorAround(path.media, material, point);
  }
  return Interaction(hit, point, material, evaluateMaterial(material, point.sample));
}

// Veach's power heuristic.
fn shareOfStrategy(own: f32, other: f32) -> f32 {
  let ratio = min(other / own, 1e18);
  return 1.0 / (1.0 + ratio * ratio);
}

// A ray is stopped by what shadow rays then ignore, so without shadows only highlights use it.
fn isLeftToShadowRays(bsdfDensity: f32) -> bool {
  const HIGHLIGHT_DENSITY = 4.0;
  return transport.hasShadows == 0u && bsdfDensity < HIGHLIGHT_DENSITY;
}

fn receiverOf(path: Path) -> Receiver {
  return Receiver(path.query.origin, path.horizon, vec3f());
}

// What is left to a ray of a light that next-event estimation draws with this density.
fn shareOfRay(path: Path, density: f32) -> f32 {
  let share = select(shareOfStrategy(path.density, density), 0.0, density > 0.0 && isLeftToShadowRays(path.density));
  return select(share, 1.0, isFromCamera(path));
}

// Lights cast no shadows, so a ray takes all that it crosses. Only a camera's ends on one, with alpha 1.
fn lightSurfacesAlong(view: View, path: Path, farShare: f32) -> vec4f {
  if !HAS_AREA_LIGHTS {
    return vec4f();
  }
  let ray = Ray(path.query.origin, path.query.direction);
  var sum = vec4f();
  var last = NO_ID;
  for (var after = path.query.start; sum.a == 0.0;) {
    let hit = hitNextLight(view, ray, after, last, path.query.reach, isFromCamera(path));
    if hit.index == NO_ID {
      break;
    }
    let density = hit.density * chanceOfLocalLight(view, receiverOf(path), farShare, hit.index);
    sum += vec4f(hit.radiance * shareOfRay(path, density), f32(isFromCamera(path)));
    after = hit.distance;
    last = hit.index;
  }
  return sum;
}

// The camera does, through glass too, where all other rays see the sky.
fn seesBackground(path: Path) -> bool {
  return path.bounceCount == 0u;
}

fn surroundingsAlong(view: View, path: Path, farShare: f32) -> vec4f {
  let isSeenThrough = seesBackground(path);
  var behind = select(vec4f(transport.sky, 1.0), transport.background, isSeenThrough);
  var lights = vec4f();
  for (var index = 0u; index < farLightsToMeet(); index++) {
    let light = lightAt(index);
    let hit = meetFarLight(view, index, path.query.direction);
    if hit.index != NO_ID && (light.isVisible != 0u || !isSeenThrough) {
      lights = vec4f(lights.rgb + hit.radiance * shareOfRay(path, hit.density * chanceOfFarLight(receiverOf(path), farShare, index)), 1.0);
      behind = select(behind, vec4f(), isSeenThrough && light.kind == LIGHT_HDRI);
    }
  }
  return vec4f(behind.rgb + lights.rgb, max(behind.a, lights.a));
}

fn emissionAt(path: Path, at: Interaction, farShare: f32) -> vec3f {
  var radiance = select(vec3f(), at.shading.baseColor, at.shading.isUnlit);
  if HAS_EMISSION && at.material.isEmissive != 0u && emitsTowards(at.material, at.shading.isFront) {
    let density = emitterDensity(at.material, at.hit.distance, dot(at.shading.faceNormal, path.query.direction));
    radiance += at.shading.emission * shareOfRay(path, density * (1.0 - farShare) * emitterShare());
  }
  return radiance;
}
`;
