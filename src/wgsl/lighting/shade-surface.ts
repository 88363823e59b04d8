/** Lights any point on screen. */
export const shadeSurfaceWgsl = /* wgsl */ `
// Among many lights, dim ones are shadowed in batches of about this many of the cut's tolerances.
const BATCH_TOLERANCES = 6.0;
// The golden ratio, by which successive batches' draws spread evenly.
const BATCH_RANDOM_STEP = 0.618034;

// The sharpest of a surface's reflections.
fn glossOf(layers: Layers, toView: vec3f) -> Gloss {
  var gloss = Gloss(layers.base.frame[2], 1.0, toView);
  if HAS_SPECULAR && maxComponent(layers.lobes.specular) > 0.0 {
    gloss.alpha = min(layers.base.alpha.x, layers.base.alpha.y);
  }
  if HAS_CLEARCOAT && layers.coatFactor > 0.0 && layers.coat.alpha.x < gloss.alpha {
    gloss = Gloss(layers.coat.frame[2], layers.coat.alpha.x, toView);
  }
  return gloss;
}

fn unshadowedLight(view: View, term: LightTerm, shading: Shading, layers: Layers, gloss: Gloss, position: vec3f) -> vec3f {
  var outline = outlineOf(view, term, position, shading.normal);
  let scattered = evaluateLayeredBsdf(shading, layers, outline.incidence.toLight);
  var specular = scattered.specular * outline.incidence.irradiance;
  if HAS_SPECULAR && (HAS_AREA_LIGHTS || HAS_SUN_DISCS) {
    let share = outlineShare(outline, gloss);
    if share > 0.0 && maxComponent(layers.lobes.specular) + layers.lobes.clearcoat > 0.0 {
      // What shines through a surface this smooth is seen behind it instead.
      specular *= 1.0 - share;
      if dot(shading.smoothNormal, outline.incidence.toLight) > 0.0 {
        specular += share * highlightsOf(&outline, layers);
      }
    }
  }
  return scattered.diffuse * outline.incidence.irradiance + specular;
}

// Lights that share one look into a shadow map: that of one of them, drawn by what each gives.
struct ShadowBatch {
  light: vec3f,
  // Their irradiance, whatever the surface, so that neighbouring pixels close their batches together.
  brightness: f32,
  drawn: LightTerm,
  random: f32,
}

fn addToBatch(batch: ptr<function, ShadowBatch>, term: LightTerm, light: vec3f) {
  batch.brightness += brightnessOf(term.incidence.irradiance);
  if !(brightnessOf(light) > 0.0) {
    return;
  }
  batch.light += light;
  let share = brightnessOf(light) / brightnessOf(batch.light);
  if batch.random < share {
    batch.drawn = term;
    batch.random /= share;
  } else {
    batch.random = (batch.random - share) / max(1.0 - share, 1e-7);
  }
  batch.random = min(batch.random, LAST_RANDOM);
}

// Of suns and local lights, with their shadows.
fn directLight(view: View, pixel: vec2u, shading: Shading, layers: Layers, position: vec3f, toView: vec3f) -> vec3f {
  let receiver = shadowReceiverAt(view, pixel, position, shading.faceNormal);
  let gloss = glossOf(layers, toView);
  var walk = beginLightWalk(view, pixel, position);
  // Drawing at random is noise unless frames are averaged.
  let fullBatch = select(0.0, BATCH_TOLERANCES * walk.tolerance, lighting.averagesFrames != 0u);
  var random = receiver.noise;
  var batch = ShadowBatch(vec3f(), 0.0, LightTerm(), random);
  var sum = vec3f();
  for (var isLast = false; !isLast;) {
    var term = nextLight(view, &walk, gloss);
    isLast = term.index == NO_ID;
    let brightness = brightnessOf(term.incidence.irradiance);
    var light = vec3f();
    if brightness > 0.0 {
      light = unshadowedLight(view, term, shading, layers, gloss, position);
    }
    if HAS_MANY_LIGHTS && (isLast || (term.coarseness > 0.0 && brightness < fullBatch)) {
      addToBatch(&batch, term, light);
      if batch.brightness < fullBatch && !isLast {
        continue;
      }
      term = batch.drawn;
      light = batch.light;
      random = fract(random + BATCH_RANDOM_STEP);
      batch = ShadowBatch(vec3f(), 0.0, LightTerm(), random);
    }
    if brightnessOf(light) > 0.0 {
      sum += light * unshadowedShare(term.index, receiverFor(term, receiver));
    }
  }
  return sum;
}

fn shadeOccludedSurface(view: View, pixel: vec2u, shading: Shading, position: vec3f, toView: vec3f, openSky: f32) -> vec3f {
  if shading.isUnlit {
    return shading.baseColor + shading.emission;
  }
  let layers = layersOf(shading, toView);
  return shading.emission + skyLight(shading, layers.lobes, toView, openSky) + directLight(view, pixel, shading, layers, position, toView);
}

// The radiance that leaves a point for the view, before fog.
fn shadeSurface(view: View, pixel: vec2u, shading: Shading, position: vec3f, toView: vec3f) -> vec3f {
  return shadeOccludedSurface(view, pixel, shading, position, toView, 1.0);
}

// A visible light in front of a pixel's surface, or else its colour. At a distance of 0 there is no
// surface, and the backdrop takes its place.
fn seenPast(view: View, pixel: vec2u, distance: f32, color: vec4f) -> vec4f {
  let ray = rayThrough(view, vec2f(pixel) + 0.5);
  let stretch = length(ray.direction);
  let direction = ray.direction / stretch;
  let end = select(distance, min(view.far, FAR_AWAY) * stretch, distance == 0.0);
  let hit = hitLight(view, Ray(ray.origin, direction), view.near * stretch, end, true);
  if hit.index != NO_ID {
    return vec4f(fogged(view.fog, hit.radiance, hit.distance), 1.0);
  }
  if distance == 0.0 {
    return backdropAlong(view, direction, lighting.background);
  }
  return color;
}
`;

/** Translucent surfaces under an open sky, in even fog. */
export const openLayersWgsl = /* wgsl */ `
fn shadeLayer(view: View, pixel: vec2u, shading: Shading, position: vec3f, toView: vec3f) -> vec3f {
  return shadeSurface(view, pixel, shading, position, toView);
}

fn fogTo(view: View, pixel: vec2u, distance: f32) -> vec4f {
  return view.fog;
}
`;
