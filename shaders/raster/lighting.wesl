// Image-based light on glTF's metallic-roughness surface: Karis's split sum, with Fdez-Agüera's term for the light
// that bounces between microfacets, so that rough surfaces lose no energy.
import super::display::{neutralToneMap, srgbFromLinear};
import super::view::view;

struct Irradiance {
  // Irradiance over pi, as the weights of 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy.
  weights: array<vec4f, 9>,
}

@group(0) @binding(2) var<uniform> irradiance: Irradiance;
// Level l of n is filtered for the roughness (l / (n - 1))^1.5.
@group(0) @binding(3) var reflections: texture_cube<f32>;
// The scale and the bias that turn F0 into reflectance, by the view's cosine across and by roughness down.
@group(0) @binding(4) var brdfTable: texture_2d<f32>;
@group(0) @binding(5) var lightSampler: sampler;

struct Surface {
  color: vec3f,
  metallic: f32,
  roughness: f32,
  occlusion: f32,
  emissive: vec3f,
  normal: vec3f,
}

fn diffuseLight(n: vec3f) -> vec3f {
  let sum = irradiance.weights[0]
    + irradiance.weights[1] * n.y + irradiance.weights[2] * n.z + irradiance.weights[3] * n.x
    + irradiance.weights[4] * (n.x * n.y) + irradiance.weights[5] * (n.y * n.z)
    + irradiance.weights[6] * (3.0 * n.z * n.z - 1.0)
    + irradiance.weights[7] * (n.x * n.z) + irradiance.weights[8] * (n.x * n.x - n.y * n.y);
  return max(sum.rgb, vec3f(0.0));
}

fn specularLight(normal: vec3f, toEye: vec3f, roughness: f32) -> vec3f {
  // A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers).
  let alpha = roughness * roughness;
  let direction = mix(normal, reflect(-toEye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
  let level = pow(max(roughness, 1e-6), 1.0 / 1.5) * f32(textureNumLevels(reflections) - 1u);
  return textureSampleLevel(reflections, lightSampler, direction, level).rgb;
}

// The shares of light that leave the microfacets after one bounce, and after more.
struct Bounces {
  once: vec3f,
  repeatedly: vec3f,
}

fn bounces(f0: vec3f, table: vec2f) -> Bounces {
  let once = f0 * table.x + table.y;
  let again = (f0 + (1.0 - f0) / 21.0) * saturate(1.0 - table.x - table.y);
  return Bounces(once, once * again / (1.0 - again));
}

fn radiance(surface: Surface, toEye: vec3f) -> vec3f {
  let roughness = saturate(surface.roughness);
  let metallic = saturate(surface.metallic);
  let cosine = abs(dot(surface.normal, toEye));
  let table = textureSampleLevel(brdfTable, lightSampler, vec2f(cosine, roughness), 0.0).xy;
  // Mixing F0 instead of the two results would darken a half-metal.
  let dielectric = bounces(vec3f(0.04), table);
  let metal = bounces(saturate(surface.color), table);
  let diffuse = surface.color * (1.0 - dielectric.once - dielectric.repeatedly);
  let reflected = mix(dielectric.once, metal.once, metallic) * specularLight(surface.normal, toEye, roughness)
    + mix(dielectric.repeatedly + diffuse, metal.repeatedly, metallic) * diffuseLight(surface.normal);
  return surface.emissive + surface.occlusion * reflected;
}

fn displayLit(surface: Surface, toEye: vec3f) -> vec3f {
  return srgbFromLinear(neutralToneMap(view.exposure * radiance(surface, toEye)));
}

// Unlit colours are photographs or labels, already fit for a screen, so they are not tone-mapped.
fn displayUnlit(color: vec3f) -> vec3f {
  return srgbFromLinear(view.exposure * color);
}
