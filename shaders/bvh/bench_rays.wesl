// The benchmark's kernels: `trace` is what is timed, and `bounce` turns its rays into diffuse ones.
import constants::WORKGROUP_SIZE;
import package::gpu::dispatch::workgroupIndex;
import package::gpu::hash::scrambled;
import super::queries::closestHit;
import super::ray::{RAY_CAMERA, isHit, rayOf};
import super::surface::{offsetFrom, surfaceAt};

struct BareRay {
  origin: vec3f,
  direction: vec3f,
}

@group(0) @binding(0) var<uniform> rayCount: u32;
@group(0) @binding(1) var<storage, read_write> rays: array<BareRay>;
@group(0) @binding(2) var<storage, read_write> distances: array<f32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn trace(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if index < rayCount {
    distances[index] = closestHit(rayOf(rays[index].origin, rays[index].direction, RAY_CAMERA)).t;
  }
}

// A normal plus a random unit vector has a cosine distribution. A ray that met nothing starts again, in any direction.
@compute @workgroup_size(WORKGROUP_SIZE)
fn bounce(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if index >= rayCount {
    return;
  }
  let ray = rayOf(rays[index].origin, rays[index].direction, RAY_CAMERA);
  let random = unpack2x16unorm(scrambled(index + 1u));
  let height = 2.0 * random.x - 1.0;
  let onSphere = vec3f(sqrt(1.0 - height * height) * vec2f(cos(6.2831853 * random.y), sin(6.2831853 * random.y)), height);
  let hit = closestHit(ray);
  if isHit(hit) {
    let surface = surfaceAt(hit, ray);
    let normal = faceForward(surface.normal, ray.direction, surface.normal);
    rays[index] = BareRay(offsetFrom(surface, normal), normalize(1.001 * normal + onSphere));
  } else {
    rays[index].direction = onSphere;
  }
}
