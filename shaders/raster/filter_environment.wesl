// One level of the reflection cube: the panorama seen through a GGX lobe, by filtered importance sampling (Křivánek and
// Colbert). Each sample reads a mip level as wide as the solid angle it stands for, so a few give a smooth result.
import super::panorama::{PI, panoramaLight};

struct Lobe {
  roughness: f32,
  samples: u32,
}

@group(0) @binding(0) var<uniform> lobe: Lobe;
@group(0) @binding(1) var panorama: texture_2d<f32>;
@group(0) @binding(2) var trilinear: sampler;
@group(0) @binding(3) var faces: texture_storage_2d_array<rgba16float, write>;

fn cubeDirection(face: u32, at: vec2f) -> vec3f {
  let outwards = 1.0 - 2.0 * f32(face & 1u);
  if (face < 2u) { return vec3f(outwards, -at.y, -outwards * at.x); }
  if (face < 4u) { return vec3f(at.x, outwards, outwards * at.y); }
  return vec3f(outwards * at.x, -at.y, outwards);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let side = textureDimensions(faces).x;
  if (any(id.xy >= vec2u(side))) { return; }
  let normal = normalize(cubeDirection(id.z, (vec2f(id.xy) + 0.5) / f32(side) * 2.0 - 1.0));
  let right = normalize(cross(vec3f(0.0, 1.0, 0.0), normal));
  let up = cross(normal, right);
  let texelSolidAngle = 4.0 * PI / f32(6u * side * side);
  let alpha2 = pow(max(lobe.roughness, 1e-3), 4.0);

  var sum = vec4f(0.0);
  for (var i = 0u; i < lobe.samples; i++) {
    // A golden-angle spiral over the distribution of half vectors.
    let share = (f32(i) + 0.5) / f32(lobe.samples);
    let turn = 2.0 * PI * fract(0.618034 * f32(i));
    let spread = 1.0 - share + alpha2 * share;
    let halfway = sqrt(alpha2 * share / spread) * (cos(turn) * right + sin(turn) * up) + sqrt((1.0 - share) / spread) * normal;
    let direction = reflect(-normal, halfway);
    let cosine = dot(direction, normal);
    if (cosine <= 0.0) { continue; }
    let density = spread * spread / (4.0 * PI * alpha2);
    let solidAngle = max(texelSolidAngle, 1.0 / (density * f32(lobe.samples)));
    sum += cosine * vec4f(panoramaLight(panorama, trilinear, direction, sqrt(solidAngle)), 1.0);
  }
  textureStore(faces, id.xy, id.z, sum / sum.w);
}
