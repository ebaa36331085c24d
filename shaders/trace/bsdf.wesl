// glTF's layered surface: a clear coat over sheen over a GGX reflection over a base that diffuses, transmits or lets light in.
// Each layer gets what the one above did not reflect, and rough reflections are scaled up by what they would lose to
// masking (Turquin 2019), so a white surface keeps all light.
import package::raster::anisotropy::{Brushed, brushedLobe, brushedOf, isotropicTwin};
import package::raster::effects::Effects;
import package::raster::sheen::{sheenAlbedo, sheenLobe};
import package::raster::thin_film::{Film, filmReflectance, meanFacetCosine};
import super::color::{brightest, luminance};
import super::random::{PI, aroundNormal, basisAround, onCircle, randomPair, randomUnit};

// The scale and the bias that turn F0 into reflectance, by the view's cosine across and by roughness down.
@group(0) @binding(2) var reflectanceTable: texture_2d<f32>;

// A mirror, as near as single precision evaluates it.
const LEAST_ALPHA = 5e-4;
const COAT_F0 = 0.04;

// A surface at one point. Both normals face the eye.
struct Finish {
  color: vec3f,
  metallic: f32,
  normal: vec3f,
  roughness: f32,
  coatNormal: vec3f,
  specular: f32,
  ior: f32,
  transmission: f32,
  subsurface: f32,
  clearcoat: f32,
  clearcoatRoughness: f32,
  solid: bool,
  fromInside: bool,
  @if(EFFECTS) effects: Effects,
}

// A GGX reflection whose Fresnel term is `headOn + grazing * (1 - cosine)^5`.
struct Gloss {
  normal: vec3f,
  alpha: f32,
  headOn: vec3f,
  chance: f32,
  grazing: vec3f,
}

// What a thin film adds to a gloss's Fresnel term: its reflectance on the metal and on the dielectric, each times a share.
struct Iridescence {
  film: Film,
  metal: vec3f,
  metalShare: vec3f,
  dielectric: vec3f,
  dielectricShare: vec3f,
}

// A lobe is sampled in proportion to its chance, which is about the share of light that it takes.
struct Bsdf {
  gloss: Gloss,
  @if(CLEARCOAT) coat: Gloss,
  // The gloss's shape, in place of its normal and its alpha.
  @if(ANISOTROPY) brushed: Brushed,
  @if(IRIDESCENCE) iridescence: Iridescence,
  // A colour and a roughness. Sheen is as wide as diffuse light, and is sampled with it.
  @if(SHEEN) sheen: vec4f,
  diffuse: vec3f,
  diffuseChance: f32,
  @if(GLASS) through: vec3f,
  // The index beyond the surface over the one before it, or 0 for a thin wall.
  @if(GLASS) eta: f32,
  @if(SUBSURFACE) beneath: f32,
  totalChance: f32,
}

// Bilinear, and continued straight on beyond the outer texels' centres.
fn reflectance(cosine: f32, roughness: f32) -> vec2f {
  let side = vec2f(textureDimensions(reflectanceTable));
  let place = vec2f(cosine, roughness) * side - 0.5;
  let cell = clamp(floor(place), vec2f(), side - 2.0);
  let at = vec2u(cell);
  let share = place - cell;
  let upper = mix(textureLoad(reflectanceTable, at, 0), textureLoad(reflectanceTable, at + vec2u(1u, 0u), 0), share.x);
  let lower = mix(textureLoad(reflectanceTable, at + vec2u(0u, 1u), 0), textureLoad(reflectanceTable, at + 1u, 0), share.x);
  let terms = max(mix(upper, lower, share.y).xy, vec2f());
  return terms / max(1.0, terms.x + terms.y);
}

fn alphaOf(roughness: f32) -> f32 {
  return max(roughness * roughness, LEAST_ALPHA);
}

fn matte(normal: vec3f) -> Bsdf {
  var bsdf: Bsdf;
  bsdf.gloss = Gloss(normal, 1.0, vec3f(), 0.0, vec3f());
  @if(CLEARCOAT) { bsdf.coat = bsdf.gloss; }
  @if(ANISOTROPY) { bsdf.brushed = Brushed(basisAround(normal), vec2f(1.0)); }
  bsdf.diffuse = vec3f(1.0);
  bsdf.diffuseChance = 1.0;
  bsdf.totalChance = 1.0;
  return bsdf;
}

fn iridescentFresnel(layer: Iridescence, facetCosine: f32) -> vec3f {
  var sum = vec3f();
  if brightest(layer.metalShare) > 0.0 {
    sum += layer.metalShare * filmReflectance(layer.film, layer.metal, facetCosine);
  }
  if brightest(layer.dielectricShare) > 0.0 {
    sum += layer.dielectricShare * filmReflectance(layer.film, layer.dielectric, facetCosine);
  }
  return sum;
}

fn bsdfOf(finish: Finish, toEye: vec3f) -> Bsdf {
  var bsdf: Bsdf;
  var left = 1.0;
  @if(CLEARCOAT) {
    let coatTerms = reflectance(dot(finish.coatNormal, toEye), finish.clearcoatRoughness);
    let reflected = finish.clearcoat * (COAT_F0 * coatTerms.x + coatTerms.y);
    let fresnel = finish.clearcoat * vec2f(COAT_F0, 1.0 - COAT_F0);
    bsdf.coat = Gloss(finish.coatNormal, alphaOf(finish.clearcoatRoughness), fresnel.xxx, reflected, fresnel.yyy);
    left -= reflected;
  }

  let cosine = dot(finish.normal, toEye);
  @if(SHEEN) if !finish.fromInside {
    let albedo = sheenAlbedo(finish.effects.sheenRoughness, cosine);
    let caught = finish.effects.sheenColor * min(albedo, 1.0);
    bsdf.sheen = vec4f(left * finish.effects.sheenColor / max(albedo, 1.0), finish.effects.sheenRoughness);
    bsdf.diffuseChance = left * luminance(caught);
    left *= 1.0 - brightest(caught);
  }

  var terms = reflectance(cosine, finish.roughness);
  @if(ANISOTROPY) {
    bsdf.brushed = brushedOf(finish.normal, finish.effects.grain, alphaOf(finish.roughness), finish.effects.anisotropy);
    let twin = isotropicTwin(bsdf.brushed, toEye);
    terms = reflectance(cosine, twin.y);
    terms *= dot(reflectance(twin.x, twin.y), vec2f(1.0)) / (terms.x + terms.y);
  }
  let once = terms.x + terms.y;
  let lost = 1.0 / once - 1.0;
  let contrast = (finish.ior - 1.0) / (finish.ior + 1.0);
  var f0 = vec3f(contrast * contrast);
  @if(EFFECTS) { f0 = finish.effects.headOn; }
  // From within, the transmitting lobe does all the reflecting, since only it knows the critical angle.
  let dielectric = select(finish.specular * (1.0 + f0 * lost), vec3f(), finish.fromInside);
  let metal = left * finish.metallic * (1.0 + finish.color * lost);
  left *= 1.0 - finish.metallic;
  let headOn = metal * finish.color + left * dielectric * f0;
  let grazing = metal * (1.0 - finish.color) + left * dielectric * (1.0 - f0);
  let glossChance = luminance(headOn * once + grazing * terms.y);
  bsdf.gloss = Gloss(finish.normal, alphaOf(finish.roughness), headOn, glossChance, grazing);
  var mirrored = dielectric * (f0 * terms.x + terms.y);
  @if(IRIDESCENCE) if finish.effects.iridescence > 0.0 && !finish.fromInside {
    let share = finish.effects.iridescence;
    let film = finish.effects.film;
    let base = finish.specular * f0;
    bsdf.iridescence = Iridescence(film, finish.color, share * metal, base, share * left * (1.0 + base * lost));
    bsdf.gloss.headOn *= 1.0 - share;
    bsdf.gloss.grazing *= 1.0 - share;
    // Where the film reflects nothing at the mean facet, it still does at the others.
    let facetCosine = meanFacetCosine(cosine, terms);
    let filmChance = luminance(once * iridescentFresnel(bsdf.iridescence, facetCosine)) + 0.01 * share;
    bsdf.gloss.chance = (1.0 - share) * glossChance + filmChance;
    mirrored = mix(mirrored, once * (1.0 + base * lost) * filmReflectance(film, base, facetCosine), share);
  }
  @if(EFFECTS) { left *= saturate(1.0 - brightest(mirrored)); }
  @else { left *= saturate(1.0 - mirrored.r); }

  @if(GLASS) {
    bsdf.through = left * finish.transmission * select(finish.color, vec3f(1.0), finish.fromInside);
    bsdf.eta = select(0.0, select(finish.ior, 1.0 / finish.ior, finish.fromInside), finish.solid);
    bsdf.totalChance += luminance(bsdf.through);
    left *= 1.0 - finish.transmission;
  }
  @if(SUBSURFACE) {
    bsdf.beneath = left * finish.subsurface;
    bsdf.totalChance += bsdf.beneath;
    left -= bsdf.beneath;
  }
  bsdf.diffuse = left * finish.color;
  bsdf.diffuseChance += luminance(bsdf.diffuse);
  bsdf.totalChance += bsdf.gloss.chance + bsdf.diffuseChance;
  @if(CLEARCOAT) { bsdf.totalChance += bsdf.coat.chance; }
  return bsdf;
}

// As `brushedLobe`, for one width.
fn glossLobe(gloss: Gloss, toEye: vec3f, toLight: vec3f) -> vec2f {
  let cosines = vec2f(dot(gloss.normal, toEye), dot(gloss.normal, toLight));
  let halfway = normalize(toEye + toLight);
  let alpha2 = gloss.alpha * gloss.alpha;
  // The sine comes from a cross product, since 1 - cosine² would round a mirror's peak away.
  let across = cross(gloss.normal, halfway);
  let spread = alpha2 + (1.0 - alpha2) * dot(across, across);
  let density = 0.5 * alpha2 / (PI * spread * spread);
  let masks = sqrt(alpha2 + (1.0 - alpha2) * cosines * cosines);
  return density / vec2f(dot(cosines.yx, masks), cosines.x + masks.x);
}

fn glossFresnel(gloss: Gloss, facetCosine: f32) -> vec3f {
  let away = saturate(1.0 - facetCosine);
  return gloss.headOn + gloss.grazing * (away * away * away * away * away);
}

// Of the lobes that reflect: their value times the cosine, and the density with which `scatter` takes that direction.
fn response(bsdf: Bsdf, toEye: vec3f, toLight: vec3f) -> vec4f {
  let normal = bsdf.gloss.normal;
  let cosine = max(0.0, dot(normal, toLight));
  let halfway = normalize(toEye + toLight);
  let facetCosine = dot(toEye, halfway);
  var sum = vec4f(bsdf.diffuse, bsdf.diffuseChance) * (cosine / PI);
  if cosine > 0.0 && bsdf.gloss.chance > 0.0 {
    var lobe = glossLobe(bsdf.gloss, toEye, toLight);
    var fresnel = glossFresnel(bsdf.gloss, facetCosine);
    @if(ANISOTROPY) { lobe = brushedLobe(bsdf.brushed, toEye, toLight); }
    @if(IRIDESCENCE) { fresnel += iridescentFresnel(bsdf.iridescence, facetCosine); }
    sum += vec4f(fresnel * (cosine * lobe.x), bsdf.gloss.chance * lobe.y);
  }
  @if(SHEEN) if cosine > 0.0 && brightest(bsdf.sheen.rgb) > 0.0 {
    sum += vec4f(bsdf.sheen.rgb * cosine * sheenLobe(bsdf.sheen.a, cosine, dot(normal, toEye), dot(normal, halfway)), 0.0);
  }
  @if(CLEARCOAT) {
    let coatCosine = dot(bsdf.coat.normal, toLight);
    if coatCosine > 0.0 && bsdf.coat.chance > 0.0 {
      let lobe = glossLobe(bsdf.coat, toEye, toLight);
      sum += vec4f(glossFresnel(bsdf.coat, facetCosine) * (coatCosine * lobe.x), bsdf.coat.chance * lobe.y);
    }
  }
  return vec4f(sum.rgb, sum.a / bsdf.totalChance);
}

// One of the microfacets that the eye sees, by spherical caps (Dupuy and Benyoub 2023).
fn visibleFacet(shape: Brushed, toEye: vec3f, pair: vec2f) -> vec3f {
  let basis = shape.axes;
  let stretch = vec3f(shape.alphas, 1.0);
  let eye = normalize(stretch * (toEye * basis));
  let z = (1.0 - pair.y) * (1.0 + eye.z) - eye.z;
  let onCap = vec3f(sqrt(saturate(1.0 - z * z)) * onCircle(pair.x), z);
  return basis * normalize(stretch * (onCap + eye) + vec3f(0.0, 0.0, 1e-9));
}

const DIFFUSED = 0u;
const REFLECTED = 1u;
const TRANSMITTED = 2u;
const ENTERED = 3u;

struct Scattering {
  direction: vec3f,
  lobe: u32,
  // Zero ends the path.
  weight: vec3f,
  // Zero for the lobes that `response` leaves out.
  density: f32,
}

// A direction that a facet sends to the wrong side is folded back, which stands in for further bounces among facets.
@if(GLASS)
fn transmitted(bsdf: Bsdf, toEye: vec3f, facet: vec3f) -> vec3f {
  var direction = reflect(-toEye, facet);
  var side = -1.0;
  if bsdf.eta > 0.0 {
    let incident = saturate(dot(toEye, facet));
    let beyond = sqrt(max(0.0, 1.0 - (1.0 - incident * incident) / (bsdf.eta * bsdf.eta)));
    let a = vec2f(incident, bsdf.eta * incident);
    let b = vec2f(bsdf.eta * beyond, beyond);
    let amplitudes = (a - b) / max(a + b, vec2f(1e-9));
    if bsdf.eta < 1.0 && randomUnit() < 0.5 * dot(amplitudes, amplitudes) {
      side = 1.0;
    } else {
      direction = normalize((incident * facet - toEye) / bsdf.eta - beyond * facet);
    }
  }
  return select(reflect(direction, bsdf.gloss.normal), direction, side * dot(direction, bsdf.gloss.normal) > 0.0);
}

fn scatter(bsdf: Bsdf, toEye: vec3f) -> Scattering {
  var choice = randomPair().x * bsdf.totalChance;
  let pair = randomPair();
  let lobe = select(REFLECTED, DIFFUSED, choice < bsdf.diffuseChance);
  choice -= bsdf.diffuseChance + bsdf.gloss.chance;
  var gloss = bsdf.gloss;
  var isCoat = false;
  @if(CLEARCOAT) {
    if choice >= 0.0 && choice < bsdf.coat.chance {
      gloss = bsdf.coat;
      isCoat = true;
    }
    choice -= bsdf.coat.chance;
  }
  @if(SUBSURFACE) {
    if choice >= 0.0 && choice < bsdf.beneath {
      return Scattering(aroundNormal(-gloss.normal, pair), ENTERED, vec3f(bsdf.totalChance), 0.0);
    }
    choice -= bsdf.beneath;
  }
  var shape = Brushed(basisAround(gloss.normal), vec2f(gloss.alpha));
  @if(ANISOTROPY) if !isCoat {
    shape = bsdf.brushed;
  }
  let facet = visibleFacet(shape, toEye, pair);
  @if(GLASS) if choice >= 0.0 {
    let weight = bsdf.through * (bsdf.totalChance / max(luminance(bsdf.through), 1e-12));
    return Scattering(transmitted(bsdf, toEye, facet), TRANSMITTED, weight, 0.0);
  }
  let direction = select(normalize(reflect(-toEye, facet)), aroundNormal(gloss.normal, pair), lobe == DIFFUSED);
  let value = response(bsdf, toEye, direction);
  return Scattering(direction, lobe, select(vec3f(), value.rgb / value.a, value.a > 0.0), value.a);
}
