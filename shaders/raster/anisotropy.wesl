// GGX with one width along a grain and another across it, as KHR_materials_anisotropy has it.
import super::panorama::PI;

struct Brushed {
  // The grain, the direction across it, and the normal.
  axes: mat3x3f,
  alphas: vec2f,
}

fn brushedOf(normal: vec3f, grain: vec3f, alpha: f32, anisotropy: f32) -> Brushed {
  return Brushed(mat3x3f(grain, cross(normal, grain), normal), vec2f(mix(alpha, 1.0, anisotropy * anisotropy), alpha));
}

// The distribution times its height-correlated visibility, and the density of reflections off the visible facets.
fn brushedLobe(brushed: Brushed, toEye: vec3f, toLight: vec3f) -> vec2f {
  let eye = toEye * brushed.axes;
  let light = toLight * brushed.axes;
  let stretch = vec3f(brushed.alphas, 1.0);
  let facet = normalize(eye + light) / stretch;
  let spread = dot(facet, facet);
  let density = 0.5 / (PI * stretch.x * stretch.y * spread * spread);
  let eyeMask = length(stretch * eye);
  return density / max(vec2f(light.z * eyeMask + abs(eye.z) * length(stretch * light), abs(eye.z) + eyeMask), vec2f(1e-9));
}

// The view's cosine and the roughness at which an isotropic surface loses about as much light among its facets.
fn isotropicTwin(brushed: Brushed, toEye: vec3f) -> vec2f {
  let eye = toEye * brushed.axes;
  // A little under the root mean square of the widths, by a fit to a white furnace.
  let alpha = length(brushed.alphas) * sqrt(0.5) * (1.0 - 0.08 * (brushed.alphas.x - brushed.alphas.y));
  // Seen at this cosine, it masks its own facets just as much.
  let cosine = abs(eye.z) / length(eye * vec3f(brushed.alphas / alpha, 1.0));
  return vec2f(cosine, sqrt(alpha));
}
