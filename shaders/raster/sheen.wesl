// The light on the fibres of cloth, by Conty Estevez and Kulla (2017), as KHR_materials_sheen has it.
import super::panorama::PI;

const LEAST_SHEEN_ROUGHNESS = 0.07;
const TABLE_SIDE = 24u;

// `engine/raster/sheen-table.ts` sums `sheenLobe` into this, by the root of the view's cosine across and by roughness down.
@group(2) @binding(30) var<uniform> sheenTable: array<vec4f, 144>;

fn tabled(column: u32, row: u32) -> f32 {
  let at = TABLE_SIDE * row + column;
  return sheenTable[at / 4u][at % 4u];
}

// The share of even light that white fibres reflect. The model exceeds 1 at the very edge of a smooth sheen.
fn sheenAlbedo(roughness: f32, cosine: f32) -> f32 {
  let place = saturate(vec2f(sqrt(max(cosine, 0.0)), roughness)) * f32(TABLE_SIDE - 1u);
  let at = min(vec2u(place), vec2u(TABLE_SIDE - 2u));
  let share = place - vec2f(at);
  let upper = mix(tabled(at.x, at.y), tabled(at.x + 1u, at.y), share.x);
  return mix(upper, mix(tabled(at.x, at.y + 1u), tabled(at.x + 1u, at.y + 1u), share.x), share.y);
}

// The paper's fit to the logarithm of Smith's lambda, for cosines up to a half.
fn logMasking(alpha: f32, cosine: f32) -> f32 {
  let smoothness = (1.0 - alpha) * (1.0 - alpha);
  let curve = mix(vec3f(21.5473, 3.82987, 0.19823), vec3f(25.3245, 3.32435, 0.16801), smoothness);
  let line = mix(vec2f(-1.97760, -4.32054), vec2f(-1.27393, -4.85967), smoothness);
  return curve.x / (1.0 + curve.y * pow(max(cosine, 1e-6), curve.z)) + line.x * cosine + line.y;
}

fn fibreMasking(alpha: f32, cosine: f32) -> f32 {
  let nearer = logMasking(alpha, min(cosine, 1.0 - cosine));
  return exp(select(2.0 * logMasking(alpha, 0.5) - nearer, nearer, cosine < 0.5));
}

// The BRDF of white fibres, from the normal's cosines with the other three directions.
fn sheenLobe(roughness: f32, toLight: f32, toEye: f32, toHalfway: f32) -> f32 {
  let alpha = pow(max(roughness, LEAST_SHEEN_ROUGHNESS), 2.0);
  let density = (2.0 + 1.0 / alpha) * pow(max(1.0 - toHalfway * toHalfway, 1e-8), 0.5 / alpha) / (2.0 * PI);
  let masking = 1.0 + fibreMasking(alpha, toLight) + fibreMasking(alpha, toEye);
  return density / (masking * max(4.0 * toLight * toEye, 1e-6));
}
