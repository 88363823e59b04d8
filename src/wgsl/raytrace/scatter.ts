/** What a path does at a surface: it asks one light, and draws its next ray. */
export const scatterWgsl = /* wgsl */ `
const ROULETTE_FROM_BOUNCE = 2u;

// Light that arrives unless something is in its way.
struct ShadowRay {
  query: RayQuery,
  isAlive: bool,
  radiance: vec3f,
  diffuseShare: vec3f,
}

// What one ray of a path comes to.
struct Step {
  // That it met, as it reaches the camera, and how much of the background's transparency shows.
  radiance: vec3f,
  transparency: f32,
  shadow: ShadowRay,
  // Of the surface, for reconstruction: 0 where there is none.
  distance: f32,
  albedo: vec3f,
  metallic: f32,
  normal: vec3f,
  isSpecular: bool,
}

fn sourceOf(hit: Hit) -> vec2u {
  return vec2u(hit.placement, hit.primitive);
}

fn receiverAt(at: Interaction) -> Receiver {
  let shading = at.shading;
  // Light from behind a clear pane is asked for by the surface before it.
  let isLitFromBehind = HAS_TRANSMISSION && shading.transmission > 0.0 && !isClearPane(shading);
  return Receiver(originOff(at.point, false), select(shading.smoothNormal, vec3f(), isLitFromBehind), shading.normal);
}

fn askLight(view: View, path: Path, at: Interaction, layers: Layers, pick: f32) -> ShadowRay {
  if scene.lightCount == 0u && !hasEmitters() {
    return ShadowRay();
  }
  let dimension = dimensionOf(path, DIMENSION_LIGHT);
  let chosen = chooseLight(view, LightRequest(
    receiverAt(at),
    pick,
    stratifiedPair(path.sequence, dimension),
    select(0.0, stratifiedPair(path.sequence, dimensionOf(path, DIMENSION_CANDIDATES)).x, HAS_MANY_LIGHTS),
    independentBits(path.sequence, dimension),
    path.surfaceCount == 0u));
  let arrival = chosen.arrival;
  if !(maxComponent(arrival.weight) > 0.0) {
    return ShadowRay();
  }
  let bsdf = evaluateLayeredBsdf(at.shading, layers, arrival.toLight);
  if bsdf.isTransmitted && chosen.isHidden && seesBackground(path) {
    return ShadowRay();
  }
  let share = select(1.0, shareOfStrategy(arrival.density, bsdf.density), arrival.density > 0.0 && !isLeftToShadowRays(bsdf.density));
  let radiance = path.throughput * share * arrival.weight * bsdf.value;
  let diffuseShare = select(path.diffuseShare, bsdf.diffuse / max(bsdf.value, vec3f(1e-20)), path.surfaceCount == 0u);

  let bulge = select(at.point.sample.bulge, vec3f(), bsdf.isTransmitted);
  var query = RayQuery(originOff(at.point, bsdf.isTransmitted) + bulge, arrival.toLight, 0.0, FAR_AWAY, sourceOf(at.hit));
  if (HAS_LOCAL_LIGHTS || HAS_EMISSION) && arrival.distance < FAR_AWAY {
    // A lamp that is set into a ceiling is not shadowed by it, nor an emitter by itself.
    const SHORTENING = 1.0 - 0x1p-12;
    let toEnd = (receiverAt(at).position - query.origin) + arrival.toLight * arrival.distance + arrival.clearance;
    query.direction = normalizeOr(toEnd, arrival.toLight);
    query.reach = length(toEnd) * SHORTENING;
  }
  query.reach *= f32(transport.hasShadows);
  return ShadowRay(query, maxComponent(radiance) > 0.0, radiance, diffuseShare);
}

fn survivesRoulette(path: ptr<function, Path>) -> bool {
  if path.bounceCount <= ROULETTE_FROM_BOUNCE {
    return maxComponent(path.throughput) > 0.0;
  }
  // The root spares more dim paths than their worth alone would, and so makes fewer fireflies.
  let chance = sqrt(saturate(maxComponent(path.throughput)));
  path.throughput /= max(chance, 1e-20);
  return unitFromBits(independentBits(path.sequence, dimensionOf(*path, DIMENSION_LOBE))) < chance;
}

fn continuePath(view: View, path: ptr<function, Path>, at: Interaction, lobe: BsdfSample) {
  if path.surfaceCount == 0u {
    path.diffuseShare = lobe.diffuseWeight / max(lobe.weight, vec3f(1e-20));
  }
  path.throughput *= lobe.weight;
  path.surfaceCount++;
  let isTransmitted = HAS_TRANSMISSION && lobe.isTransmitted;
  if isTransmitted && isClearPane(at.shading) {
    path.query.start = at.hit.distance * (1.0 + SAME_CROSSING);
    path.query.reach = select(FAR_AWAY, reachOfCamera(view, path.query.direction), isFromCamera(*path));
  } else {
    path.query = RayQuery(originOff(at.point, isTransmitted), lobe.direction, 0.0, FAR_AWAY, path.query.source);
    path.density = lobe.density;
    path.horizon = receiverAt(at).horizon;
    path.width += path.spread * at.hit.distance;
    path.spread += lobe.spread;
  }
  if isTransmitted {
    path.media = mediaBeyond(path.media, at.material, at.point);
  }
  let isWithinSolid = HAS_TRANSMISSION && at.shading.isSolid && !at.shading.isFront && !lobe.isDiffuse;
  path.bounceCount += u32(!isTransmitted && !isWithinSolid);
  path.isAlive = lobe.density > 0.0 && survivesRoulette(path);
}

// Past its last bounce a path only gathers the light that its ray meets.
fn isSpent(path: Path) -> bool {
  return path.bounceCount > transport.maxBounces;
}

// Which surface stops a spent path matters only if light can come from one, through one or before one.
fn needsOnlyOcclusion(path: Path) -> bool {
  return isSpent(path) && !(HAS_EMISSION || HAS_UNLIT || HAS_AREA_LIGHTS || HAS_TRANSMISSION);
}

fn scatter(step: ptr<function, Step>, view: View, path: ptr<function, Path>, at: Interaction) {
  let choices = stratifiedPair(path.sequence, dimensionOf(*path, DIMENSION_CHOICES));
  let layers = layersOf(at.shading, -path.query.direction);
  let wasSpent = isSpent(*path);
  if !wasSpent {
    step.shadow = askLight(view, *path, at, layers, choices.x);
  }
  let random = vec3f(stratifiedPair(path.sequence, dimensionOf(*path, DIMENSION_LOBE)), choices.y);
  let lobe = sampleLayeredBsdf(at.shading, layers, random);
  step.isSpecular = !lobe.isDiffuse;
  continuePath(view, path, at, lobe);
  path.isAlive &= !wasSpent || lobe.isTransmitted;
}

// Takes a path along its traced ray, and on from what that hit.
fn advance(view: View, path: ptr<function, Path>, hit: Hit) -> Step {
  var step = Step();
  step.normal = vec3f(0.0, 0.0, 1.0);
  path.isAlive = false;
  let farShare = farShareAt(view, receiverOf(*path));
  var met = lightSurfacesAlong(view, *path, farShare);
  let endsOnLight = met.a > 0.0;
  if isMiss(hit) && !endsOnLight {
    met += surroundingsAlong(view, *path, farShare);
    step.transparency = (1.0 - met.a) * saturate(luminanceOf(path.throughput));
  }
  step.radiance = path.throughput * met.rgb;
  if isMiss(hit) || endsOnLight || needsOnlyOcclusion(*path) {
    return step;
  }

  var at = interactionAt(view, *path, hit);
  if HAS_TRANSMISSION {
    let absorption = absorptionBefore(path.media, at.material, at.point);
    path.throughput *= transmittanceOver(absorption, hit.distance - path.query.start);
  }
  step.radiance += path.throughput * emissionAt(*path, at, farShare);
  step.distance = distanceTo(view, at.point.sample.position);
  step.albedo = min(at.shading.baseColor, vec3f(1e4));
  step.metallic = at.shading.metallic;
  step.normal = at.shading.normal;
  if !at.shading.isUnlit && (!isSpent(*path) || isClearPane(at.shading)) {
    at.shading.baseColor += select(0.0, batch.addedAlbedo, path.surfaceCount == 0u);
    scatter(&step, view, path, at);
  }
  return step;
}
`;
