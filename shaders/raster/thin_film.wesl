// Interference in a thin film, integrated over the spectrum in Fourier space (Belcour and Barla 2017), with the
// simplifications of KHR_materials_iridescence: Schlick's Fresnel at both faces, and no polarisation.
import super::panorama::PI;

struct Film {
  ior: f32,
  thicknessNm: f32,
}

// The paper's Gaussians for the CIE observer, over waves per micrometre: X, Y, Z, and the second hump of X.
const OBSERVER_AREAS = vec4f(0.84659, 1.00022, 1.00112, 0.15387);
const OBSERVER_MEANS = vec4f(1.6810, 1.7953, 2.2084, 2.2399);
const OBSERVER_SPREADS = vec4f(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);

const RGB_FROM_XYZ = mat3x3f(3.24045, -0.96927, 0.05564, -1.53714, 1.87601, -0.20403, -0.49853, 0.04156, 1.05723);

// The colour of a spectrum that is the cosine of the phase between two paths that differ by this length.
fn fringeColor(differenceUm: f32) -> vec3f {
  let phase = 2.0 * PI * differenceUm;
  let humps = OBSERVER_AREAS * cos(OBSERVER_MEANS * phase) * exp(-OBSERVER_SPREADS * phase * phase);
  return RGB_FROM_XYZ * (humps.xyz + vec3f(humps.w, 0.0, 0.0));
}

fn faceReflectance(before: vec3f, beyond: vec3f, cosine: f32) -> vec3f {
  let amplitude = (beyond - before) / (beyond + before);
  return mix(amplitude * amplitude, vec3f(1.0), pow(max(1.0 - cosine, 1e-6), 5.0));
}

// Of the film on a base that would reflect `baseHeadOn` in air. The film's index is at least 1.
fn filmReflectance(film: Film, baseHeadOn: vec3f, cosine: f32) -> vec3f {
  let within = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (film.ior * film.ior)));
  let root = sqrt(clamp(baseHeadOn, vec3f(), vec3f(0.9999)));
  let baseIor = (1.0 + root) / (1.0 - root);
  let top = faceReflectance(vec3f(1.0), vec3f(film.ior), cosine);
  let bottom = faceReflectance(vec3f(film.ior), baseIor, within);
  let roundTrip = min(top * bottom, vec3f(0.9999));
  let emerging = (1.0 - top) * (1.0 - top) * bottom / (1.0 - roundTrip);
  // A wave is turned over where it is reflected by a denser medium.
  let amplitude = sqrt(roundTrip) * select(vec3f(-1.0), vec3f(1.0), baseIor < vec3f(film.ior));
  let differenceUm = 2e-3 * film.ior * film.thicknessNm * within;
  let fringes = amplitude * (fringeColor(differenceUm) + amplitude * fringeColor(2.0 * differenceUm));
  return saturate(top + emerging + 2.0 * (emerging + top - 1.0) * fringes);
}

// The cosine between the eye and the facet that stands for all those of a surface. Where a rough one is seen edge on, the
// facets in view face the eye more than its normal does, and its split sum says by how much.
fn meanFacetCosine(cosine: f32, splitSum: vec2f) -> f32 {
  return max(cosine, 1.0 - pow(max(splitSum.y / (splitSum.x + splitSum.y), 1e-12), 0.2));
}
