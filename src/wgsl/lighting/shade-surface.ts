/** Lights any point on screen. */
export const shadeSurfaceWgsl = /* wgsl */ `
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

// Of suns and local lights, with their shadows.
fn directLight(view: View, pixel: vec2u, shading: Shading, layers: Layers, position: vec3f, toView: vec3f) -> vec3f {
  let receiver = shadowReceiverAt(view, pixel, position, shading.faceNormal);
  let gloss = glossOf(layers, toView);
  var walk = beginLightWalk(view, pixel, position);
  var sum = vec3f();
  loop {
    let term = nextLight(view, &walk, gloss);
    if term.index == NO_ID {
      return sum;
    }
    if brightnessOf(term.incidence.irradiance) > 0.0 {
      let light = unshadowedLight(view, term, shading, layers, gloss, position);
      if brightnessOf(light) > 0.0 {
        sum += light * unshadowedShare(term.index, receiverFor(term, receiver));
      }
    }
  }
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
