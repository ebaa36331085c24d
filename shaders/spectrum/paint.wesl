// A centred spectrum. Where a pixel covers several bins, its modulus is their mean power and its other views are those
// of the strongest, so a narrow peak is never missed.
import constants::COLOR_COUNT;
import super::gain::gainAt;

const MODULUS = 0u;
const PHASE = 1u;
const REAL = 2u;

struct View {
  size: vec2u,
  // At the target's top left corner. Bin k reaches from k to k + 1, and the bins repeat.
  firstBin: vec2f,
  binsPerPx: vec2f,
  part: u32,
  lowDb: f32,
  highDb: f32,
  colors: array<vec4f, COLOR_COUNT>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> bins: array<vec2f>;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

fn overlap(bin: u32, start: f32, end: f32) -> f32 {
  return min(f32(bin + 1u), end) - max(f32(bin), start);
}

struct Covered {
  meanPower: f32,
  strongest: vec2f,
}

fn binsBetween(start: vec2f, end: vec2f) -> Covered {
  var covered = Covered();
  var most = 0.0;
  for (var y = u32(start.y); f32(y) < end.y; y++) {
    let rowStart = y % view.size.y * view.size.x;
    for (var x = u32(start.x); f32(x) < end.x; x++) {
      let bin = bins[rowStart + x % view.size.x];
      let power = dot(bin, bin) * overlap(x, start.x, end.x) * overlap(y, start.y, end.y);
      covered.meanPower += power;
      if (power > most) {
        most = power;
        covered.strongest = bin;
      }
    }
  }
  covered.meanPower /= (end.x - start.x) * (end.y - start.y);
  return covered;
}

// From 0 to 1 over the range of decibels.
fn level(power: f32) -> f32 {
  const DB_PER_DOUBLING = 3.0103;
  return saturate((DB_PER_DOUBLING * log2(max(power, 1e-30)) - view.lowDb) / (view.highDb - view.lowDb));
}

// From 0 to 1 along the colour map.
fn shown(covered: Covered) -> f32 {
  const TURN = 6.2831853;
  let bin = covered.strongest;
  if (view.part == MODULUS) {
    return level(covered.meanPower);
  }
  if (view.part == PHASE) {
    return select(saturate(0.5 + atan2(bin.y, bin.x) / TURN), 0.5, all(bin == vec2f()));
  }
  let value = select(bin.y, bin.x, view.part == REAL);
  return 0.5 + 0.5 * sign(value) * level(value * value);
}

@fragment
fn paint(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let start = view.firstBin + floor(position.xy) * view.binsPerPx;
  let along = shown(binsBetween(start, start + view.binsPerPx)) * f32(COLOR_COUNT - 1u);
  let stop = min(u32(along), COLOR_COUNT - 2u);
  let color = mix(view.colors[stop].rgb, view.colors[stop + 1u].rgb, along - f32(stop));
  let removed = vec3f(0.1, 0.13, 0.16) + 0.2 * color.g;
  return vec4f(mix(removed, color, gainAt((start + 0.5 * view.binsPerPx - 0.5) / vec2f(view.size))), 1.0);
}
