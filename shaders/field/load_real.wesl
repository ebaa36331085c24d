// The FFT's load callback for a real field, or for sums in fixed point.
@group(1) @binding(0) var<storage, read> realInput: array<u32>;

fn load(offset: u32) -> vec2f {
  @if(FIXED) return vec2f(f32(bitcast<i32>(realInput[offset])), 0.0);
  @if(!FIXED) return vec2f(bitcast<f32>(realInput[offset]), 0.0);
}
