// The FFT's store callback: only the squared modulus is kept.
@group(2) @binding(0) var<storage, read_write> power: array<f32>;

fn store(offset: u32, value: vec2f) {
  power[offset] = dot(value, value);
}
