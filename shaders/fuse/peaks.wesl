// The depth at which a pixel's ray passes the densest point of the splat that makes the pixel half opaque. For a flat
// splat that is on its plane (RaDe-GS, Zhang and others 2024).
import package::splats::stored::{loadCenter, loadShape};
import super::views::{rayAt, View};

struct Page {
  viewFromPage: mat4x4f,
  firstSlot: u32,
  count: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> page: Page;
@group(0) @binding(2) var slots: texture_2d<u32>;
@group(0) @binding(3) var<storage, read_write> peaks: array<f32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = textureLoad(slots, id.xy, 0).x - 1u - page.firstSlot;
  if any(id.xy >= view.size) || index >= page.count {
    return;
  }
  let center = loadCenter(index);
  let axes = loadShape(index, center.largestScale).axes;
  let middle = (page.viewFromPage * vec4f(center.position, 1.0)).xyz;
  let ray = rayAt(view, vec2f(id.xy) + 0.5);
  var sums = vec2f();
  for (var i = 0; i < 3; i++) {
    let axis = (page.viewFromPage * vec4f(axes[i] / center.largestScale, 0.0)).xyz;
    let narrowing = axis / max(dot(axis, axis), 1e-12);
    sums += dot(narrowing, ray) * vec2f(dot(narrowing, middle - middle.z * ray), dot(narrowing, ray));
  }
  let reach = min(3.0 * center.largestScale, 0.5 * middle.z);
  peaks[id.y * view.size.x + id.x] = middle.z + clamp(sums.x / sums.y, -reach, reach);
}
