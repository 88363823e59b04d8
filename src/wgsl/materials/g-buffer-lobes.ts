// The G-buffer's layers for the lobes that only some worlds have.

export const storeLobesWgsl = /* wgsl */ `
fn storeLobes(pixel: vec2u, shading: Shading) {
  if HAS_CLEARCOAT || HAS_SHEEN {
    textureStore(materialTexture, pixel, LAYER_COATS, vec4u(
      packNormal(shading.clearcoatNormal),
      pack2x16unorm(vec2f(shading.clearcoat, shading.clearcoatRoughness)),
      pack2x16unorm(shading.sheenColor.rg),
      pack2x16unorm(vec2f(shading.sheenColor.b, shading.sheenRoughness))));
  }
  if HAS_IRIDESCENCE || HAS_ANISOTROPY {
    textureStore(materialTexture, pixel, LAYER_FINISH, vec4u(
      packNormal(select(shading.normal, shading.anisotropyAxis, shading.anisotropy > 0.0)),
      pack2x16unorm(vec2f(shading.anisotropy, shading.iridescence)),
      bitcast<vec2u>(vec2f(shading.iridescenceIor, shading.iridescenceThickness))));
  }
}
`;

export const loadLobesWgsl = /* wgsl */ `
fn shadingAt(pixel: vec2u) -> Shading {
  var shading = unpackShading(texelsAt(pixel));
  shading.clearcoatNormal = shading.normal;
  if HAS_CLEARCOAT || HAS_SHEEN {
    let texel = textureLoad(materialTexture, pixel, LAYER_COATS, 0);
    let coat = unpack2x16unorm(texel.y);
    let sheen = vec4f(unpack2x16unorm(texel.z), unpack2x16unorm(texel.w));
    shading.clearcoatNormal = unpackNormal(texel.x);
    shading.clearcoat = coat.x;
    shading.clearcoatRoughness = coat.y;
    shading.sheenColor = sheen.rgb;
    shading.sheenRoughness = sheen.a;
  }
  if HAS_IRIDESCENCE || HAS_ANISOTROPY {
    let texel = textureLoad(materialTexture, pixel, LAYER_FINISH, 0);
    let strengths = unpack2x16unorm(texel.y);
    shading.anisotropyAxis = unpackNormal(texel.x);
    shading.anisotropy = strengths.x;
    shading.iridescence = strengths.y;
    shading.iridescenceIor = bitcast<f32>(texel.z);
    shading.iridescenceThickness = bitcast<f32>(texel.w);
  }
  return shading;
}
`;
