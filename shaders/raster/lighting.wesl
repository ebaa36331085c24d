// Light on glTF's metallic-roughness surface. The panorama's is Karis's split sum, with Fdez-Agüera's term for the light
// that bounces between microfacets, so that rough surfaces lose no energy.
import super::display::{neutralToneMap, srgbFromLinear};
import super::panorama::PI;
import super::punctual::{incidentAt, microfacetLobe};
import super::view::{inPanorama, towardsEye, unitOrZero, view};

// Head on, at an index of refraction of 1.5.
const REFLECTANCE = 0.04;
// Below 1, since light that is added in display space counts for more than it should.
const TINT_GLOW = 0.4;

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
  // Of the dielectric, head on.
  reflectance: f32,
  transmission: f32,
  clearcoat: f32,
  clearcoatRoughness: f32,
}

fn plainSurface(color: vec3f, metallic: f32, roughness: f32, normal: vec3f) -> Surface {
  return Surface(color, saturate(metallic), saturate(roughness), 1.0, vec3f(0.0), normal, REFLECTANCE, 0.0, 0.0, 0.0);
}

// `n` is in the panorama's own axes.
fn diffuseLight(n: vec3f) -> vec3f {
  let sum = irradiance.weights[0]
    + irradiance.weights[1] * n.y + irradiance.weights[2] * n.z + irradiance.weights[3] * n.x
    + irradiance.weights[4] * (n.x * n.y) + irradiance.weights[5] * (n.y * n.z)
    + irradiance.weights[6] * (3.0 * n.z * n.z - 1.0)
    + irradiance.weights[7] * (n.x * n.z) + irradiance.weights[8] * (n.x * n.x - n.y * n.y);
  return view.panoramaIntensity * max(sum.rgb, vec3f(0.0));
}

fn specularLight(normal: vec3f, toEye: vec3f, roughness: f32) -> vec3f {
  // A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers).
  let alpha = roughness * roughness;
  let direction = mix(normal, reflect(-toEye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
  let level = pow(max(roughness, 1e-6), 1.0 / 1.5) * f32(textureNumLevels(reflections) - 1u);
  return view.panoramaIntensity * textureSampleLevel(reflections, lightSampler, inPanorama(direction), level).rgb;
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

fn splitSum(cosine: f32, roughness: f32) -> vec2f {
  return textureSampleLevel(brdfTable, lightSampler, vec2f(cosine, roughness), 0.0).xy;
}

fn punctualRadiance(surface: Surface, inEye: vec3f) -> vec3f {
  let toEye = towardsEye(inEye);
  let eyeCosine = abs(dot(surface.normal, toEye));
  var sum = vec3f(0.0);
  for (var i = 0u; i < view.lightCount; i++) {
    let incident = incidentAt(i, inEye);
    let cosine = dot(surface.normal, incident.toLight);
    if (cosine <= 0.0) { continue; }
    let halfway = unitOrZero(incident.toLight + toEye);
    let halfCosine = saturate(dot(surface.normal, halfway));
    let grazing = pow(max(1.0 - dot(toEye, halfway), 1e-6), 5.0);
    let lobe = microfacetLobe(surface.roughness, cosine, eyeCosine, halfCosine);
    let diffuse = surface.color * ((1.0 - surface.transmission) / PI);
    let dielectric = mix(diffuse, vec3f(lobe), mix(surface.reflectance, 1.0, grazing));
    var brdf = mix(dielectric, lobe * mix(surface.color, vec3f(1.0), grazing), surface.metallic);
    if (surface.clearcoat > 0.0) {
      let coat = microfacetLobe(surface.clearcoatRoughness, cosine, eyeCosine, halfCosine);
      brdf = mix(brdf, vec3f(coat), surface.clearcoat * mix(REFLECTANCE, 1.0, grazing));
    }
    sum += brdf * cosine * incident.irradiance;
  }
  return sum;
}

struct Response {
  radiance: vec3f,
  // The share of the light from behind that comes through.
  passed: vec3f,
}

fn responseOf(surface: Surface, inEye: vec3f) -> Response {
  let toEye = towardsEye(inEye);
  let cosine = abs(dot(surface.normal, toEye));
  let table = splitSum(cosine, surface.roughness);
  // Mixing F0 instead of the two results would darken a half-metal.
  let dielectric = bounces(vec3f(surface.reflectance), table);
  let metal = bounces(saturate(surface.color), table);
  let entering = surface.color * (1.0 - dielectric.once - dielectric.repeatedly);
  let diffuse = dielectric.repeatedly + (1.0 - surface.transmission) * entering;
  var reflected = mix(dielectric.once, metal.once, surface.metallic) * specularLight(surface.normal, toEye, surface.roughness)
    + mix(diffuse, metal.repeatedly, surface.metallic) * diffuseLight(inPanorama(surface.normal));
  if (surface.clearcoat > 0.0) {
    let share = surface.clearcoat * dot(splitSum(cosine, surface.clearcoatRoughness), vec2f(REFLECTANCE, 1.0));
    reflected = mix(reflected, specularLight(surface.normal, toEye, surface.clearcoatRoughness), share);
  }
  return Response(
    surface.emissive + surface.occlusion * reflected + punctualRadiance(surface, inEye),
    surface.transmission * (1.0 - surface.metallic) * entering,
  );
}

fn displayed(radiance: vec3f) -> vec3f {
  return srgbFromLinear(neutralToneMap(view.exposure * radiance));
}

fn displayLit(surface: Surface, inEye: vec3f) -> vec3f {
  return displayed(responseOf(surface, inEye).radiance);
}

// Premultiplied. One alpha can pass only grey, and only unblurred: what a tinted or frosted glass passes beyond that
// is taken from the panorama.
fn displayClear(surface: Surface, inEye: vec3f, tint: vec3f) -> vec4f {
  let response = responseOf(surface, inEye);
  let passed = response.passed * tint;
  let grey = 0.5 * (min(passed.r, min(passed.g, passed.b)) + dot(passed, vec3f(1.0 / 3.0)));
  let clear = saturate(grey * (1.0 - surface.roughness));
  let rest = mix(TINT_GLOW * max(passed - grey, vec3f(0.0)), passed, surface.roughness);
  let color = displayed(response.radiance + rest * diffuseLight(inPanorama(-towardsEye(inEye))));
  return vec4f(color, max(1.0 - clear, max(color.r, max(color.g, color.b))));
}

// Unlit colours are photographs or labels, already fit for a screen, so they are not tone-mapped.
fn displayUnlit(color: vec3f) -> vec3f {
  return srgbFromLinear(view.exposure * color);
}
