// The FFT's store callback for a result that is real.
@group(2) @binding(0) var<storage, read_write> realOutput: array<f32>;

fn store(offset: u32, value: vec2f) {
  realOutput[offset] = value.x;
}
