// The steps around a filter's two transforms. The inverse is a forward transform between two conjugations.
import super::gain::gainAt;

struct Job {
  size: vec2u,
  // 0 for red and green; then 1 for blue.
  pair: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> values: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> bins: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> pixels: array<u32>;

const CONJUGATE = vec2f(1.0, -1.0);

@compute @workgroup_size(8, 8)
fn split(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < job.size)) {
    let color = textureLoad(picture, id.xy, 0);
    values[id.y * job.size.x + id.x] = select(color.rg, vec2f(color.b, 0.0), job.pair == 1u);
  }
}

@compute @workgroup_size(8, 8)
fn attenuate(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < job.size)) {
    let index = id.y * job.size.x + id.x;
    // The mean colour always stays.
    let gain = select(gainAt(vec2f(id.xy) / vec2f(job.size)), 1.0, index == 0u);
    bins[index] *= CONJUGATE * gain / f32(job.size.x * job.size.y);
  }
}

@compute @workgroup_size(8, 8)
fn join(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < job.size)) {
    let index = id.y * job.size.x + id.x;
    let value = values[index] * CONJUGATE;
    if (job.pair == 0u) {
      pixels[index] = pack4x8unorm(vec4f(value, 0.0, textureLoad(picture, id.xy, 0).a));
    } else {
      pixels[index] |= pack4x8unorm(vec4f(0.0, 0.0, value.x, 0.0));
    }
  }
}
