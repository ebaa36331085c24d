// The centred log modulus. A pixel shows the mean power of all the bins under it, so a narrow peak is never missed.
import constants::COLOR_COUNT;

struct View {
  bins: vec2f,
  sizePx: vec2f,
  lowDb: f32,
  highDb: f32,
  colors: array<vec4f, COLOR_COUNT>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> power: array<f32>;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

// Bin k reaches from k to k + 1 here. The spectrum is periodic, so one period is added to keep coordinates positive.
fn binAt(positionPx: vec2f) -> vec2f {
  return (positionPx / view.sizePx + 0.5) * view.bins + 0.5;
}

fn overlap(bin: u32, start: f32, end: f32) -> f32 {
  return min(f32(bin + 1u), end) - max(f32(bin), start);
}

fn meanPower(start: vec2f, end: vec2f) -> f32 {
  let period = vec2u(view.bins);
  var sum = 0.0;
  for (var y = u32(start.y); f32(y) < end.y; y++) {
    let rowStart = y % period.y * period.x;
    for (var x = u32(start.x); f32(x) < end.x; x++) {
      sum += power[rowStart + x % period.x] * overlap(x, start.x, end.x) * overlap(y, start.y, end.y);
    }
  }
  return sum / ((end.x - start.x) * (end.y - start.y));
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
  const DB_PER_DOUBLING = 3.0103;
  let mean = meanPower(binAt(position.xy - 0.5), binAt(position.xy + 0.5));
  let db = DB_PER_DOUBLING * log2(max(mean, 1e-30));
  let along = saturate((db - view.lowDb) / (view.highDb - view.lowDb)) * f32(COLOR_COUNT - 1u);
  let below = min(u32(along), COLOR_COUNT - 2u);
  return mix(view.colors[below], view.colors[below + 1u], along - f32(below));
}
