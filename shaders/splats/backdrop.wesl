// What lies behind the splats at a pixel: the multisampled picture of the meshes, as two layers. On a mesh's outline
// the samples are at very different depths, and a splat between them must show through only the farther ones.
import package::frame::lens::{FAR_AWAY, Lens, viewDepthOf};

@group(1) @binding(0) var meshColor: texture_multisampled_2d<f32>;
@group(1) @binding(1) var meshDepth: texture_depth_multisampled_2d;
// Transparent mesh, front to back: a premultiplied colour in bytes, and the bits of its view depth. Zero ends the list.
@group(1) @binding(2) var meshLayers: texture_2d_array<u32>;
// Under FINISHED, it takes the place of `meshColor`. A texel holds the four samples of a pixel, each packed into a word.
@group(1) @binding(4) var meshFinished: texture_2d<u32>;

const SAMPLES = 4u;

struct Backdrop {
  // Each layer's colour is already weighted by its share of the samples.
  nearColor: vec3f,
  nearZ: f32,
  farColor: vec3f,
  farZ: f32,
  farShare: f32,
}

fn loadBackdrop(pixel: vec2u, lens: Lens) -> Backdrop {
  var depths: vec4f;
  for (var i = 0u; i < SAMPLES; i++) {
    depths[i] = textureLoad(meshDepth, pixel, i);
  }
  let nearest = max(max(depths.x, depths.y), max(depths.z, depths.w));
  let farthest = min(min(depths.x, depths.y), min(depths.z, depths.w));
  var backdrop = Backdrop(vec3f(0.0), viewDepthOf(lens, nearest), vec3f(0.0), viewDepthOf(lens, farthest), 0.0);
  @if(FINISHED) let words = textureLoad(meshFinished, pixel, 0);
  for (var i = 0u; i < SAMPLES; i++) {
    @if(FINISHED) let color = unpack4x8unorm(words[i]).rgb / f32(SAMPLES);
    @else let color = textureLoad(meshColor, pixel, i).rgb / f32(SAMPLES);
    if depths[i] > 0.5 * (nearest + farthest) {
      backdrop.nearColor += color;
    } else {
      backdrop.farColor += color;
      backdrop.farShare += 1.0 / f32(SAMPLES);
    }
  }
  return backdrop;
}

struct Layer {
  color: vec4f,
  // FAR_AWAY past the last.
  z: f32,
}

fn loadLayer(pixel: vec2u, layer: u32) -> Layer {
  let count = textureNumLayers(meshLayers);
  let words = textureLoad(meshLayers, pixel, min(layer, count - 1u), 0);
  return Layer(unpack4x8unorm(words.x), select(FAR_AWAY, bitcast<f32>(words.y), layer < count && words.x != 0u));
}
