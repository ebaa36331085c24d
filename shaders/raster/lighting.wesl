// Light on glTF's metallic-roughness surface. The panorama's is Karis's split sum, with Fdez-Agüera's term for the light
// that bounces between microfacets, so that rough surfaces lose no energy. LIGHT_SHADOWS gives the punctual lights shadows.
import super::anisotropy::{Brushed, brushedLobe, brushedOf, isotropicTwin};
import super::display::{neutralToneMap, srgbFromLinear};
import super::effects::{Effects, largest};
import super::panorama::PI;
import super::punctual::{LEAST_ROUGHNESS, incidentAt, microfacetLobe};
import super::shadows::lightPassed;
import super::sheen::{sheenAlbedo, sheenLobe};
import super::thin_film::{filmReflectance, meanFacetCosine};
import super::view::{inPanorama, towardsEye, unitOrZero, view};

// Head on, at an index of refraction of 1.5.
const REFLECTANCE = 0.04;
// Below 1, since light that is added in display space counts for more than it should.
const TINT_GLOW = 0.4;
// How many reflections of the panorama make up an anisotropic one.
const STREAK_TAPS = 12u;
// The largest alpha of a solid, lit surface. Edge lines are drawn only where alpha is below 1.
const MOSTLY_OWN_LIGHT = 0.99;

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
  // These take the place of `reflectance`.
  @if(EFFECTS) effects: Effects,
  // The triangle's own normal.
  @if(LIGHT_SHADOWS) facet: vec3f,
}

fn plainSurface(color: vec3f, metallic: f32, roughness: f32, normal: vec3f) -> Surface {
  var surface: Surface;
  surface.color = color;
  surface.metallic = saturate(metallic);
  surface.roughness = saturate(roughness);
  surface.occlusion = 1.0;
  surface.normal = normal;
  surface.reflectance = REFLECTANCE;
  return surface;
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

@if(ANISOTROPY)
fn brushedSurface(surface: Surface, leastRoughness: f32) -> Brushed {
  let roughness = max(surface.roughness, leastRoughness);
  return brushedOf(surface.normal, surface.effects.grain, roughness * roughness, surface.effects.anisotropy);
}

// A row of isotropic reflections, off normals that lean along the grain as GGX's slopes do. Each is blurred enough to
// meet the next.
fn streakLight(brushed: Brushed, toEye: vec3f) -> vec3f {
  let normal = brushed.axes[2];
  let spread = brushed.alphas.x - brushed.alphas.y;
  let roughness = sqrt(max(brushed.alphas.y, 1.5 * spread / f32(STREAK_TAPS)));
  var sum = vec4f(specularLight(normal, toEye, roughness), 1.0) * 1e-4;
  for (var tap = 0u; tap < STREAK_TAPS; tap++) {
    let quantile = (2.0 * f32(tap) + 1.0) / f32(STREAK_TAPS) - 1.0;
    let slope = spread * quantile * inverseSqrt(1.0 - quantile * quantile);
    let leaning = normalize(normal + slope * brushed.axes[0]);
    // By how much of the facet the eye sees, and how much of its light clears the surface.
    let seen = saturate(dot(leaning, toEye)) / dot(leaning, normal);
    let clears = saturate(2.0 * dot(reflect(-toEye, leaning), normal));
    sum += seen * clears * vec4f(specularLight(leaning, toEye, roughness), 1.0);
  }
  return sum.rgb / sum.a;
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
    var lobe = microfacetLobe(surface.roughness, cosine, eyeCosine, halfCosine);
    @if(ANISOTROPY) { lobe = brushedLobe(brushedSurface(surface, LEAST_ROUGHNESS), toEye, incident.toLight).x; }
    let diffuse = surface.color * ((1.0 - surface.transmission) / PI);
    var dielectric = mix(diffuse, vec3f(lobe), mix(surface.reflectance, 1.0, grazing));
    var metalFresnel = mix(surface.color, vec3f(1.0), grazing);
    @if(EFFECTS) {
      let effects = surface.effects;
      var fresnel = effects.specular * mix(effects.headOn, vec3f(1.0), grazing);
      @if(IRIDESCENCE) {
        let facetCosine = saturate(dot(toEye, halfway));
        fresnel = mix(fresnel, filmReflectance(effects.film, effects.specular * effects.headOn, facetCosine), effects.iridescence);
        metalFresnel = mix(metalFresnel, filmReflectance(effects.film, surface.color, facetCosine), effects.iridescence);
      }
      dielectric = diffuse * (1.0 - largest(fresnel)) + lobe * fresnel;
    }
    var brdf = mix(dielectric, lobe * metalFresnel, surface.metallic);
    @if(SHEEN) {
      let albedo = sheenAlbedo(surface.effects.sheenRoughness, eyeCosine);
      let fibres = sheenLobe(surface.effects.sheenRoughness, cosine, eyeCosine, halfCosine) / max(albedo, 1.0);
      brdf = brdf * (1.0 - largest(surface.effects.sheenColor) * min(albedo, 1.0)) + fibres * surface.effects.sheenColor;
    }
    if (surface.clearcoat > 0.0) {
      let coat = microfacetLobe(surface.clearcoatRoughness, cosine, eyeCosine, halfCosine);
      brdf = mix(brdf, vec3f(coat), surface.clearcoat * mix(REFLECTANCE, 1.0, grazing));
    }
    @if(LIGHT_SHADOWS) { brdf *= lightPassed(i, inEye, surface.facet, incident.toLight); }
    sum += brdf * cosine * incident.irradiance;
  }
  return sum;
}

struct Response {
  radiance: vec3f,
  // The share of the light from behind that comes through.
  passed: vec3f,
  // The part of the radiance that comes from the panorama.
  ambient: vec3f,
}

fn responseOf(surface: Surface, inEye: vec3f) -> Response {
  let toEye = towardsEye(inEye);
  let cosine = abs(dot(surface.normal, toEye));
  var table = splitSum(cosine, surface.roughness);
  var mirrored = specularLight(surface.normal, toEye, surface.roughness);
  @if(ANISOTROPY) {
    let brushed = brushedSurface(surface, 1e-3);
    let twin = isotropicTwin(brushed, toEye);
    table = splitSum(cosine, twin.y);
    table *= dot(splitSum(twin.x, twin.y), vec2f(1.0)) / (table.x + table.y);
    mirrored = streakLight(brushed, toEye);
  }
  // Mixing F0 instead of the two results would darken a half-metal.
  var dielectric = bounces(vec3f(surface.reflectance), table);
  var metal = bounces(saturate(surface.color), table);
  var entering = surface.color * (1.0 - dielectric.once - dielectric.repeatedly);
  @if(EFFECTS) {
    let effects = surface.effects;
    dielectric = bounces(effects.headOn, table);
    dielectric = Bounces(effects.specular * dielectric.once, effects.specular * dielectric.repeatedly);
    @if(IRIDESCENCE) {
      let facetCosine = meanFacetCosine(cosine, table);
      let kept = table.x + table.y;
      let onDielectric = filmReflectance(effects.film, effects.specular * effects.headOn, facetCosine);
      dielectric.once = mix(dielectric.once, kept * onDielectric, effects.iridescence);
      metal.once = mix(metal.once, kept * filmReflectance(effects.film, surface.color, facetCosine), effects.iridescence);
    }
    entering = surface.color * (1.0 - largest(dielectric.once + dielectric.repeatedly));
  }
  let diffuse = dielectric.repeatedly + (1.0 - surface.transmission) * entering;
  var reflected = mix(dielectric.once, metal.once, surface.metallic) * mirrored
    + mix(diffuse, metal.repeatedly, surface.metallic) * diffuseLight(inPanorama(surface.normal));
  @if(SHEEN) {
    let caught = surface.effects.sheenColor * min(sheenAlbedo(surface.effects.sheenRoughness, cosine), 1.0);
    // Fibres send back light that comes from low on the eye's own side.
    let source = unitOrZero(toEye + 0.5 * surface.normal);
    reflected = reflected * (1.0 - largest(caught)) + caught * diffuseLight(inPanorama(source));
    entering *= 1.0 - largest(caught);
  }
  if (surface.clearcoat > 0.0) {
    let share = surface.clearcoat * dot(splitSum(cosine, surface.clearcoatRoughness), vec2f(REFLECTANCE, 1.0));
    reflected = mix(reflected, specularLight(surface.normal, toEye, surface.clearcoatRoughness), share);
  }
  return Response(
    surface.emissive + surface.occlusion * reflected + punctualRadiance(surface, inEye),
    surface.transmission * (1.0 - surface.metallic) * entering,
    surface.occlusion * reflected,
  );
}

fn displayed(radiance: vec3f) -> vec3f {
  return srgbFromLinear(neutralToneMap(view.exposure * radiance));
}

fn displayLit(surface: Surface, inEye: vec3f) -> vec3f {
  return displayed(responseOf(surface, inEye).radiance);
}

// Its alpha is the share of the light that is emitted or comes from punctual lights, which `apply_finish.wesl` does not darken.
fn displayOpaque(surface: Surface, inEye: vec3f) -> vec4f {
  let response = responseOf(surface, inEye);
  let ambient = dot(response.ambient, vec3f(1.0)) / max(dot(response.radiance, vec3f(1.0)), 1e-20);
  return vec4f(displayed(response.radiance), min(1.0 - ambient, MOSTLY_OWN_LIGHT));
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
