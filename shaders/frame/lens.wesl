// A camera's projection, pinhole or orthographic. `lensOf` in `geometry/cameras/camera.ts` fills it, and the functions here
// are those of that file.

// The view depth of a pixel where nothing was drawn.
const FAR_AWAY = 3e38;

struct Lens {
  focalPx: vec2f,
  principalPx: vec2f,
  near: f32,
  // 0 for a pinhole.
  far: f32,
}

// In view space. The parameter along it is the view depth.
struct ViewRay {
  origin: vec3f,
  direction: vec3f,
}

fn isOrthographic(lens: Lens) -> bool {
  return lens.far > 0.0;
}

fn isInDepthRange(lens: Lens, viewDepth: f32) -> bool {
  return viewDepth > lens.near && viewDepth < select(FAR_AWAY, lens.far, isOrthographic(lens));
}

fn rayThrough(lens: Lens, px: vec2f) -> ViewRay {
  let across = (px - lens.principalPx) / lens.focalPx;
  let origin = select(vec2f(0.0), across, isOrthographic(lens));
  return ViewRay(vec3f(origin, 0.0), vec3f(across - origin, 1.0));
}

fn pixelOf(lens: Lens, inView: vec3f) -> vec2f {
  return lens.focalPx * (inView.xy / select(inView.z, 1.0, isOrthographic(lens))) + lens.principalPx;
}

fn storedDepthOf(lens: Lens, viewDepth: f32) -> f32 {
  let stored = select(lens.near / viewDepth, (lens.far - viewDepth) / (lens.far - lens.near), isOrthographic(lens));
  return select(stored, 0.0, viewDepth >= FAR_AWAY);
}

fn viewDepthOf(lens: Lens, storedDepth: f32) -> f32 {
  let depth = select(lens.near / storedDepth, mix(lens.far, lens.near, storedDepth), isOrthographic(lens));
  return select(FAR_AWAY, min(depth, FAR_AWAY), storedDepth > 0.0);
}
