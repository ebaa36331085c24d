// What glTF's extensions for specular colour, sheen, iridescence and anisotropy make of a point on a surface. Both
// renderers use this, each under the conditions EFFECTS, SHEEN, IRIDESCENCE and ANISOTROPY.
import super::thin_film::Film;
import super::view::unitOrZero;

// `engine/raster/effects.ts` fills this.
struct EffectFactors {
  specularColor: vec3f,
  specular: f32,
  sheenColor: vec3f,
  sheenRoughness: f32,
  // The thinnest and the thickest.
  filmNm: vec2f,
  filmIor: f32,
  iridescence: f32,
  // The cosine and the sine of the grain's rotation.
  grainTurn: vec2f,
  anisotropy: f32,
  hasGrainMap: u32,
  grainUvSet: u32,
}

// Linear, and white where the material has no such texture.
struct EffectTexels {
  specular: vec4f,
  specularColor: vec4f,
  sheenColor: vec4f,
  sheenRoughness: vec4f,
  iridescence: vec4f,
  iridescenceThickness: vec4f,
  anisotropy: vec4f,
}

struct Effects {
  // What the dielectric reflects head on, before `specular` scales all that it reflects.
  headOn: vec3f,
  specular: f32,
  sheenColor: vec3f,
  sheenRoughness: f32,
  // The unit vector in the surface along which it is rougher.
  grain: vec3f,
  anisotropy: f32,
  film: Film,
  iridescence: f32,
}

fn largest(color: vec3f) -> f32 {
  return max(color.r, max(color.g, color.b));
}

// The directions right and up in a texture, across the normal, from two steps on the surface and the same two in the
// texture. They are zero where the texture coordinates do not change.
fn textureFrame(normal: vec3f, steps: mat2x3f, uvSteps: mat2x2f) -> mat2x3f {
  let orientation = sign(uvSteps[0].x * uvSteps[1].y - uvSteps[0].y * uvSteps[1].x);
  let alongU = orientation * (steps[0] * uvSteps[1].y - steps[1] * uvSteps[0].y);
  let alongV = orientation * (steps[1] * uvSteps[0].x - steps[0] * uvSteps[1].x);
  let right = unitOrZero(alongU - normal * dot(normal, alongU));
  let perpendicular = cross(normal, right);
  // v runs down the image.
  return mat2x3f(right, perpendicular * -sign(dot(perpendicular, unitOrZero(alongV))));
}

// `frame` is the `textureFrame` of the grain's texture coordinates. Without one, the surface is isotropic.
fn effectsOf(factors: EffectFactors, texels: EffectTexels, ior: f32, normal: vec3f, frame: mat2x3f) -> Effects {
  var effects: Effects;
  let contrast = (ior - 1.0) / (ior + 1.0);
  effects.headOn = saturate(contrast * contrast * factors.specularColor * texels.specularColor.rgb);
  effects.specular = factors.specular * texels.specular.a;
  effects.sheenColor = factors.sheenColor * texels.sheenColor.rgb;
  effects.sheenRoughness = factors.sheenRoughness * texels.sheenRoughness.a;
  effects.film = Film(factors.filmIor, mix(factors.filmNm.x, factors.filmNm.y, texels.iridescenceThickness.g));
  // A film of no thickness is none.
  effects.iridescence = select(0.0, factors.iridescence * texels.iridescence.r, effects.film.thicknessNm > 0.0);

  let mapped = select(vec2f(1.0, 0.0), 2.0 * texels.anisotropy.rg - 1.0, factors.hasGrainMap != 0u);
  let turn = factors.grainTurn;
  let grain = unitOrZero(frame * (mat2x2f(turn, vec2f(-turn.y, turn.x)) * mapped));
  let hasGrain = any(grain != vec3f());
  let aside = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(normal.x) > 0.5);
  effects.grain = select(normalize(cross(normal, aside)), grain, hasGrain);
  effects.anisotropy = select(0.0, factors.anisotropy * texels.anisotropy.b, hasGrain);
  return effects;
}
