// Turns histograms into RootSIFT descriptors of 128 bytes (Arandjelovic and Zisserman 2012), and takes the colours.
import constants::DESCRIPTOR_LENGTH;

// No bin may hold more of the whole, so that one glint does not decide a match.
const MAX_SHARE = 0.2;

struct Packing {
  photoPixelsPerBasePixel: vec2f,
}

@group(0) @binding(0) var<uniform> packing: Packing;
@group(0) @binding(1) var photo: texture_2d<f32>;
@group(0) @binding(2) var<storage, read> keypoints: array<vec4f>;
@group(0) @binding(3) var<storage, read> directions: array<f32>;
@group(0) @binding(4) var<storage, read> histograms: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> descriptors: array<u32>;
@group(0) @binding(6) var<storage, read_write> colors: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let feature = id.x;
  if feature / 2u >= arrayLength(&keypoints) || directions[feature] < 0.0 {
    return;
  }
  let first = 32u * feature;
  var squares = 0.0;
  for (var i = first; i < first + 32u; i++) {
    squares += dot(histograms[i], histograms[i]);
  }
  let cap = vec4f(MAX_SHARE * sqrt(squares));
  var sum = 1e-20;
  for (var i = first; i < first + 32u; i++) {
    sum += dot(min(histograms[i], cap), vec4f(1.0));
  }
  for (var i = first; i < first + 32u; i++) {
    descriptors[i] = pack4x8unorm(sqrt(min(histograms[i], cap) / sum) * (f32(DESCRIPTOR_LENGTH) / 255.0));
  }
  let pixel = (keypoints[feature / 2u].xy + 0.5) * packing.photoPixelsPerBasePixel;
  colors[feature] = pack4x8unorm(textureLoad(photo, vec2i(pixel), 0));
}
