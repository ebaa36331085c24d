// What lies behind the splats at a pixel: the multisampled picture of the meshes, as two layers. On a mesh's outline
// the samples are at very different depths, and a splat between them must show through only the farther ones.

@group(1) @binding(0) var meshColor: texture_multisampled_2d<f32>;
@group(1) @binding(1) var meshDepth: texture_depth_multisampled_2d;

const SAMPLES = 4u;
const FAR_AWAY = 3e38;

struct Backdrop {
  // Each layer's colour is already weighted by its share of the samples.
  nearColor: vec3f,
  nearZ: f32,
  farColor: vec3f,
  farZ: f32,
  farShare: f32,
}

fn viewDepthOf(reversedDepth: f32, near: f32) -> f32 {
  return select(FAR_AWAY, min(near / reversedDepth, FAR_AWAY), reversedDepth > 0.0);
}

fn loadBackdrop(pixel: vec2u, near: f32) -> Backdrop {
  var depths: vec4f;
  for (var i = 0u; i < SAMPLES; i++) {
    depths[i] = textureLoad(meshDepth, pixel, i);
  }
  let nearest = max(max(depths.x, depths.y), max(depths.z, depths.w));
  let farthest = min(min(depths.x, depths.y), min(depths.z, depths.w));
  var backdrop = Backdrop(vec3f(0.0), viewDepthOf(nearest, near), vec3f(0.0), viewDepthOf(farthest, near), 0.0);
  for (var i = 0u; i < SAMPLES; i++) {
    let color = textureLoad(meshColor, pixel, i).rgb / f32(SAMPLES);
    if depths[i] > 0.5 * (nearest + farthest) {
      backdrop.nearColor += color;
    } else {
      backdrop.farColor += color;
      backdrop.farShare += 1.0 / f32(SAMPLES);
    }
  }
  return backdrop;
}
