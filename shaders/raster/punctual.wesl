// Suns, point lights and spots, on the BRDF of the glTF specification.
import super::panorama::PI;
import super::view::unitOrZero;

// A perfect mirror would show a light of no size nowhere.
const LEAST_ROUGHNESS = 0.08;

struct Light {
  inEye: vec3f,
  isSun: u32,
  direction: vec3f,
  // These take the cosine from a spot's axis to 0 at its edge and to 1 where it begins to fade.
  coneScale: f32,
  power: vec3f,
  coneOffset: f32,
  // Its shadow maps: none, one, or the six of a cube.
  firstMap: u32,
  mapCount: u32,
}

@group(0) @binding(6) var<storage, read> punctualLights: array<Light>;

struct Incident {
  toLight: vec3f,
  // On a surface that faces the light.
  irradiance: vec3f,
}

fn incidentAt(index: u32, inEye: vec3f) -> Incident {
  let light = punctualLights[index];
  if (light.isSun != 0u) { return Incident(-light.direction, light.power); }
  let offset = light.inEye - inEye;
  let toLight = unitOrZero(offset);
  let fade = saturate(light.coneOffset - light.coneScale * dot(light.direction, toLight));
  return Incident(toLight, light.power * (fade * fade / max(dot(offset, offset), 1e-20)));
}

// GGX's distribution times its height-correlated visibility, from the normal's cosines with the other three directions.
fn microfacetLobe(roughness: f32, toLight: f32, toEye: f32, toHalfway: f32) -> f32 {
  let alpha2 = pow(max(roughness, LEAST_ROUGHNESS), 4.0);
  let spread = toHalfway * toHalfway * (alpha2 - 1.0) + 1.0;
  let masking = toLight * sqrt(mix(toEye * toEye, 1.0, alpha2)) + toEye * sqrt(mix(toLight * toLight, 1.0, alpha2));
  return alpha2 / (2.0 * PI * spread * spread * max(masking, 1e-6));
}
