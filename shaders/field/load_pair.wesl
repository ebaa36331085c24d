// The FFT's load callback for a distance field, and with PAIR another as the imaginary part. Each becomes 1 deep
// inside and 0 well outside: that repeats without a seam, and leaves out the ridges of the field far from the surface.
@group(1) @binding(0) var<storage, read> firstField: array<f32>;
@group(1) @binding(1) var<storage, read> secondField: array<f32>;
@group(1) @binding(2) var<uniform> truncation: f32;

fn load(offset: u32) -> vec2f {
  @if(PAIR) let second = secondField[offset];
  @if(!PAIR) let second = truncation;
  return saturate(0.5 - 0.5 * vec2f(firstField[offset], second) / truncation);
}
