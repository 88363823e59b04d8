/** What a path does at a surface: it asks one light, and draws its next ray. */
export const scatterWgsl = /* wgsl */ `
// A thin wall this smooth does not bend light, so rays and shadow rays go straight on through it.
const CLEAR_ROUGHNESS = 0.1;
// Passing through glass is no bounce, so this is what ends a path that is caught in it.
const MOST_SURFACES_PASSED = 32u;
const ROULETTE_FROM_BOUNCE = 2u;

// Light that arrives unless something is in its way.
struct ShadowRay {
  query: RayQuery,
  isAlive: bool,
  diffuse: vec3f,
  specular: vec3f,
  // An emitter that it must hit, whose emission these two are yet to be multiplied by.
  aim: Aim,
}

fn isClearPane(shading: Shading) -> bool {
  return HAS_TRANSMISSION && shading.transmission > 0.0 && !shading.isSolid && shading.roughness <= CLEAR_ROUGHNESS;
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
  let arrival = chooseLight(view, LightRequest(
    receiverAt(at), pick, stratifiedPair(path.sequence, dimension), independentBits(path.sequence, dimension), path.surfaceCount == 0u));
  if !(maxComponent(arrival.weight) > 0.0) {
    return ShadowRay();
  }
  let bsdf = evaluateLayeredBsdf(at.shading, layers, arrival.toLight);
  let isAimed = HAS_EMISSION && arrival.aim.placement != NO_ID;
  let share = select(1.0, shareOfStrategy(arrival.density, bsdf.density), arrival.density > 0.0);
  let light = path.throughput * share * select(arrival.weight, vec3f(arrival.solidAngle), isAimed);
  let diffuse = select(bsdf.value * path.diffuseShare, bsdf.diffuse, path.surfaceCount == 0u);

  var query = RayQuery(originOff(at.point, bsdf.isTransmitted), arrival.toLight, 0.0, 0.0, sourceOf(at.hit));
  let bulge = select(at.point.sample.bulge, vec3f(), bsdf.isTransmitted);
  if isAimed {
    query.direction = normalizeOr(arrival.toLight * arrival.distance - bulge, arrival.toLight);
    query.reach = 2.0 * (arrival.distance + length(bulge));
  } else {
    // A lamp that is set into a ceiling is not shadowed by it.
    const SHORTENING = 1.0 - 0x1p-12;
    query.reach = min(arrival.distance, FARTHEST) * SHORTENING - length(bulge);
  }
  query.origin += bulge;
  query.reach = select(0.0, query.reach, isAimed || transport.hasShadows != 0u);
  return ShadowRay(query, maxComponent(light * bsdf.value) > 0.0, light * diffuse, light * (bsdf.value - diffuse), arrival.aim);
}

// Takes what a shadow ray has hit, unless that plainly stops it.
fn followShadowRay(result: ptr<function, PathResult>, shadow: ptr<function, ShadowRay>, at: Interaction) {
  let aim = aimOfPoint(at.hit, at.point);
  shadow.isAlive = false;
  if HAS_EMISSION && aim.placement == shadow.aim.placement && all(aim.part == shadow.aim.part) {
    result.diffuse += shadow.diffuse * at.shading.emission;
    result.specular += shadow.specular * at.shading.emission;
  } else if isClearPane(at.shading) {
    let tint = lobesOf(at.shading, -shadow.query.direction).transmitted;
    shadow.diffuse *= tint;
    shadow.specular *= tint;
    shadow.query.start = at.hit.distance;
    shadow.query.source = sourceOf(at.hit);
    shadow.isAlive = maxComponent(shadow.diffuse + shadow.specular) > 0.0;
  }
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

fn continuePath(path: ptr<function, Path>, at: Interaction, lobe: BsdfSample) {
  if path.surfaceCount == 0u {
    path.diffuseShare = lobe.diffuseWeight / max(lobe.weight, vec3f(1e-20));
  }
  path.throughput *= lobe.weight;
  path.surfaceCount++;
  path.query.source = sourceOf(at.hit);
  let isTransmitted = HAS_TRANSMISSION && lobe.isTransmitted;
  if isTransmitted && isClearPane(at.shading) {
    path.query.start = at.hit.distance;
  } else {
    path.query = RayQuery(originOff(at.point, isTransmitted), lobe.direction, 0.0, FARTHEST, path.query.source);
    path.density = lobe.density;
    path.horizon = receiverAt(at).horizon;
    path.width += path.spread * at.hit.distance;
    path.spread += lobe.spread;
  }
  if isTransmitted && at.shading.isSolid {
    path.absorption = select(vec3f(), at.shading.absorption, at.shading.isFront);
  }
  let isWithinSolid = HAS_TRANSMISSION && at.shading.isSolid && !at.shading.isFront && !lobe.isDiffuse;
  path.bounceCount += u32(!isTransmitted && !isWithinSolid);
  path.isAlive = lobe.density > 0.0 && path.surfaceCount - path.bounceCount <= MOST_SURFACES_PASSED;
  path.isAlive &= survivesRoulette(path);
}

// Past its last bounce a path only gathers the light that its ray meets.
fn isSpent(path: Path) -> bool {
  return path.bounceCount > transport.maxBounces;
}

fn scatter(result: ptr<function, PathResult>, view: View, path: ptr<function, Path>, at: Interaction) -> ShadowRay {
  if HAS_TRANSMISSION {
    let isLeaving = at.shading.isSolid && !at.shading.isFront;
    let absorption = select(path.absorption, at.shading.absorption, isLeaving);
    path.throughput *= transmittanceOver(absorption, at.hit.distance - path.query.start);
  }
  if path.surfaceCount == 0u {
    result.albedo = at.shading.baseColor;
    result.normal = at.shading.normal;
    result.distance = distanceTo(view, at.point.sample.position);
  }
  gatherEmission(result, view, *path, at);
  if at.shading.isUnlit || (isSpent(*path) && !isClearPane(at.shading)) {
    path.isAlive = false;
    return ShadowRay();
  }

  let choices = stratifiedPair(path.sequence, dimensionOf(*path, DIMENSION_CHOICES));
  let layers = layersOf(at.shading, -path.query.direction);
  let wasSpent = isSpent(*path);
  var shadow = ShadowRay();
  if !wasSpent {
    shadow = askLight(view, *path, at, layers, choices.x);
  }
  let random = vec3f(stratifiedPair(path.sequence, dimensionOf(*path, DIMENSION_LOBE)), choices.y);
  let lobe = sampleLayeredBsdf(at.shading, layers, random);
  if path.surfaceCount == 0u && !lobe.isDiffuse {
    result.specularDistance = FARTHEST;
  }
  continuePath(path, at, lobe);
  path.isAlive &= !wasSpent || lobe.isTransmitted;
  return shadow;
}
`;
