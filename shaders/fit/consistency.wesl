// The gradient of the loss that makes splats lie in a surface: at each pixel, 1 minus the cosine between the blended
// normal and the normal that the depths of its four neighbours give. The picture holds planes (see plane.wesl).
import package::splats::footprint::TILE_PX;
import super::pairs::{frame, indexOf, isInside};

// A pixel that the splats cover less has no depth.
const MIN_COVER = 0.5;

struct Consistency {
  focalPx: vec2f,
  principalPx: vec2f,
  weight: f32,
}

@group(0) @binding(0) var<uniform> consistency: Consistency;
@group(0) @binding(1) var<storage, read> picture: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> pictureGradient: array<vec4f>;

fn rayAt(at: vec2i) -> vec3f {
  return vec3f((vec2f(at) + vec2f(frame.region.first * TILE_PX) + 0.5 - consistency.principalPx) / consistency.focalPx, 1.0);
}

// Zero where there is none.
fn inverseDepthAt(at: vec2i) -> f32 {
  let pixel = picture[indexOf(at, 0u)];
  return select(0.0, dot(pixel.xyz, rayAt(at)) / (1.0 - pixel.w), isInside(at) && 1.0 - pixel.w > MIN_COVER);
}

// The derivatives of one pixel's loss.
struct Slopes {
  byPlane: vec3f,
  // By the inverse depths to the right, below and at the pixel. Those to the left and above have the opposite ones.
  byDepths: vec3f,
}

fn slopesAt(at: vec2i) -> Slopes {
  let here = inverseDepthAt(at);
  let after = vec2f(inverseDepthAt(at + vec2i(1, 0)), inverseDepthAt(at + vec2i(0, 1)));
  let before = vec2f(inverseDepthAt(at - vec2i(1, 0)), inverseDepthAt(at - vec2i(0, 1)));
  if !(here > 0.0 && all(min(after, before) > vec2f(0.0))) {
    return Slopes();
  }
  let ray = rayAt(at).xy;
  let tilt = 0.5 * consistency.focalPx * (after - before);
  let ofDepths = vec3f(tilt, here - dot(tilt, ray));
  let blended = picture[indexOf(at, 0u)].xyz;
  let a = normalize(ofDepths);
  let b = normalize(blended);
  let byOfDepths = (dot(a, b) * a - b) / length(ofDepths);
  let byTilt = byOfDepths.xy - byOfDepths.z * ray;
  return Slopes((dot(a, b) * b - a) / length(blended), vec3f(0.5 * consistency.focalPx * byTilt, byOfDepths.z));
}

@compute @workgroup_size(TILE_PX, TILE_PX)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let at = vec2i(id.xy);
  let own = slopesAt(at);
  let byDepth = own.byDepths.z + slopesAt(at - vec2i(1, 0)).byDepths.x - slopesAt(at + vec2i(1, 0)).byDepths.x
    + slopesAt(at - vec2i(0, 1)).byDepths.y - slopesAt(at + vec2i(0, 1)).byDepths.y;
  let pixel = picture[indexOf(at, 0u)];
  let cover = max(1.0 - pixel.w, MIN_COVER);
  let byPlane = own.byPlane + byDepth / cover * rayAt(at);
  let byTransmittance = byDepth * inverseDepthAt(at) / cover;
  pictureGradient[indexOf(at, 0u)] = consistency.weight * vec4f(byPlane, dot(byPlane, pixel.xyz) + pixel.w * byTransmittance);
}
