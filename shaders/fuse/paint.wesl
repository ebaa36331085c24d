// Blends the photos into the colours of probes. A photo counts the more, the larger it shows the surface there.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::views::{depthIn, facingIn, isInside, pixelOf, View, wordAt};

// So high that the best few photos decide, since many would blur each other.
const SELECTIVITY = 6.0;
// What is left of a photo's weight where the probe is hidden from it. It then counts only if no photo sees the probe.
const HIDDEN = 1e-12;
// A photo that differs from the splats by more than this shows something else: a passer-by, or what was cropped away.
const COLOR_TOLERANCE = 0.15;
// As a share of the picture. A photo fades out towards its border, which would otherwise show as a seam.
const BORDER = 0.05;

struct Painting {
  // The photo's `Look`, of `geometry/captures/corrections.ts`.
  look: mat4x4f,
  // How far behind the depth map a probe may be.
  slack: f32,
  // The area that a pixel of a usual photo covers.
  pixelArea: f32,
}

@group(0) @binding(10) var<uniform> view: View;
@group(0) @binding(11) var<uniform> painting: Painting;
@group(0) @binding(12) var<storage, read> depths: array<u32>;
@group(0) @binding(13) var<storage, read> probes: array<f32>;
// Weighted colours, and their weight.
@group(0) @binding(14) var<storage, read_write> sums: array<vec4f>;
@group(0) @binding(15) var photo: texture_2d<f32>;
@group(0) @binding(16) var drawn: texture_2d<f32>;
@group(0) @binding(17) var bilinear: sampler;
@group(0) @binding(18) var<storage, read_write> looks: array<vec4u>;

fn probeVector(at: u32) -> vec3f {
  return vec3f(probes[at], probes[at + 1u], probes[at + 2u]);
}

fn withoutLook(color: vec3f, pixel: vec2f) -> vec3f {
  let look = painting.look;
  let place = (2.0 * pixel - vec2f(view.size)) / length(vec2f(view.size));
  let square = dot(place, place);
  let mixed = color * exp(-dot(look[3], vec4f(square, square * square, place))) - vec3f(look[0].w, look[1].w, look[2].w);
  let adjugate = mat3x3f(cross(look[1].xyz, look[2].xyz), cross(look[2].xyz, look[0].xyz), cross(look[0].xyz, look[1].xyz));
  return adjugate * mixed / dot(look[0].xyz, adjugate[0]);
}

@compute @workgroup_size(THREADS)
fn addPhoto(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let probe = itemOf(id, thread);
  if probe == NONE {
    return;
  }
  let inView = (view.viewFromModel * vec4f(probeVector(6u * probe), 1.0)).xyz;
  if !isInside(view, inView) {
    return;
  }
  let pixel = pixelOf(view, inView);
  let place = pixel / vec2f(view.size);
  let seen = textureSampleLevel(photo, bilinear, place, 0.0);
  if seen.a < 0.9 {
    return;
  }
  let color = withoutLook(seen.rgb / seen.a, pixel);
  let normal = (view.viewFromModel * vec4f(probeVector(6u * probe + 3u), 0.0)).xyz;
  let facing = max(0.02, -dot(normal, normalize(inView)));
  let word = depths[wordAt(view, vec2u(pixel))];
  let isHidden = word != 0u && (inView.z - depthIn(word)) * max(facing, 0.3) > painting.slack;
  let magnification = min(3.0, sqrt(painting.pixelArea * view.focalPx.x * view.focalPx.y) / inView.z);
  let misfit = (color - textureLoad(drawn, vec2u(pixel), 0).rgb) / COLOR_TOLERANCE;
  let inset = saturate(min(place, 1.0 - place) / BORDER);
  let trust = inset.x * inset.y * (1e-3 + facingIn(word)) / (1.0 + pow(1e-3 + dot(misfit, misfit), 3.0));
  sums[probe] += pow(facing * magnification, SELECTIVITY) * trust * select(1.0, HIDDEN, isHidden) * vec4f(color, 1.0);
}

@compute @workgroup_size(THREADS)
fn finish(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let probe = itemOf(id, thread);
  if probe != NONE {
    let sum = sums[probe] + 1e-35 * vec4f(0.5, 0.5, 0.5, 1.0);
    looks[probe] = vec4u(pack4x8unorm(sum / sum.w), 0xffffffffu, 0u, 0u);
  }
}
