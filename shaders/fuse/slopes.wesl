// Stores each depth with how squarely its surface is seen. At a step in depth, that comes out as hardly at all.
import super::views::{packDepth, rayAt, View, wordAt};

const REACH = 2;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> peaks: array<f32>;
@group(0) @binding(2) var<storage, read_write> depths: array<u32>;

fn pointNear(pixel: vec2u, offset: vec2i) -> vec3f {
  let other = vec2u(clamp(vec2i(pixel) + offset, vec2i(), vec2i(view.size) - 1));
  return peaks[other.y * view.size.x + other.x] * rayAt(view, vec2f(other) + 0.5);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= view.size) {
    return;
  }
  let point = pointNear(id.xy, vec2i());
  if point.z <= 0.0 {
    depths[wordAt(view, id.xy)] = 0u;
    return;
  }
  let across = (pointNear(id.xy, vec2i(REACH, 0)) - pointNear(id.xy, vec2i(-REACH, 0))) / point.z;
  let down = (pointNear(id.xy, vec2i(0, REACH)) - pointNear(id.xy, vec2i(0, -REACH))) / point.z;
  let normal = cross(across, down);
  depths[wordAt(view, id.xy)] = packDepth(point.z, abs(dot(normal, normalize(point))) / max(length(normal), 1e-18));
}
