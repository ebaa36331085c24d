// The depth maps of all views, one after another in one array. Positions are relative to the splats' origin.

struct View {
  viewFromModel: mat4x4f,
  modelFromView: mat4x4f,
  focalPx: vec2f,
  principalPx: vec2f,
  size: vec2u,
  firstPixel: u32,
}

// A word holds the view depth in its upper 24 bits, and in the rest the cosine between the ray and the surface's normal.
// It is zero where the ray meets nothing.
fn packDepth(depth: f32, facing: f32) -> u32 {
  return ((bitcast<u32>(depth) + 128u) & ~255u) | u32(255.0 * saturate(facing));
}

fn depthIn(word: u32) -> f32 {
  return bitcast<f32>(word & ~255u);
}

fn facingIn(word: u32) -> f32 {
  return f32(word & 255u) / 255.0;
}

// With a depth of 1.
fn rayAt(view: View, pixel: vec2f) -> vec3f {
  return vec3f((pixel - view.principalPx) / view.focalPx, 1.0);
}

fn pixelOf(view: View, inView: vec3f) -> vec2f {
  return view.focalPx * inView.xy / inView.z + view.principalPx;
}

fn isInside(view: View, inView: vec3f) -> bool {
  let pixel = pixelOf(view, inView);
  return inView.z > 0.0 && all(pixel > vec2f(0.5)) && all(pixel < vec2f(view.size) - 0.51);
}

fn wordAt(view: View, pixel: vec2u) -> u32 {
  return view.firstPixel + pixel.y * view.size.x + pixel.x;
}

fn pointAt(view: View, pixel: vec2u, depth: f32) -> vec3f {
  return (view.modelFromView * vec4f(depth * rayAt(view, vec2f(pixel) + 0.5), 1.0)).xyz;
}
