// Reads the pages that `geometry/splats/pack-splats.ts` writes.
import constants::LOG_SCALE_RANGE;
import super::opacity::opacityIn;

@group(1) @binding(0) var<storage, read> storedCenters: array<vec4u>;
@group(1) @binding(1) var<storage, read> storedShapes: array<u32>;
@group(1) @binding(2) var<storage, read> storedSh: array<vec4u>;

// Enough to tell whether a splat can be seen.
struct Center {
  position: vec3f,
  largestScale: f32,
  opacity: f32,
}

struct Shape {
  // The ellipsoid's three half axes, one standard deviation long.
  axes: mat3x3f,
  baseColor: vec3f,
  paletteRow: u32,
}

fn loadCenter(index: u32) -> Center {
  let words = storedCenters[index];
  let largestScale = exp(unpack2x16snorm(words.w).x * LOG_SCALE_RANGE);
  return Center(bitcast<vec3f>(words.xyz), largestScale, opacityIn(words.w));
}

fn loadShape(index: u32, largestScale: f32) -> Shape {
  let first = 5u * index;
  let q = normalize(vec4f(unpack2x16snorm(storedShapes[first]), unpack2x16snorm(storedShapes[first + 1u])));
  let scales = vec3f(largestScale, exp(unpack2x16snorm(storedShapes[first + 2u]) * LOG_SCALE_RANGE));
  let last = storedShapes[first + 4u];
  let w = q.x;
  let v = q.yzw;
  let axes = mat3x3f(
    scales.x * (vec3f(1.0, 0.0, 0.0) + 2.0 * vec3f(-v.y * v.y - v.z * v.z, v.x * v.y + w * v.z, v.x * v.z - w * v.y)),
    scales.y * (vec3f(0.0, 1.0, 0.0) + 2.0 * vec3f(v.x * v.y - w * v.z, -v.x * v.x - v.z * v.z, v.y * v.z + w * v.x)),
    scales.z * (vec3f(0.0, 0.0, 1.0) + 2.0 * vec3f(v.x * v.z + w * v.y, v.y * v.z - w * v.x, -v.x * v.x - v.y * v.y)),
  );
  return Shape(axes, vec3f(unpack2x16float(storedShapes[first + 3u]), unpack2x16float(last & 0xffffu).x), last >> 16u);
}

// A row holds r, g, b per coefficient as half floats, so three words hold two coefficients.
alias ShRow = array<vec4u, 6>;

fn shColor(firstQuad: u32, degree: u32, d: vec3f) -> vec3f {
  var row: ShRow;
  row[0] = storedSh[firstQuad];
  row[1] = storedSh[firstQuad + 1u];
  if degree >= 2u {
    row[2] = storedSh[firstQuad + 2u];
  }
  if degree >= 3u {
    row[3] = storedSh[firstQuad + 3u];
    row[4] = storedSh[firstQuad + 4u];
    row[5] = storedSh[firstQuad + 5u];
  }
  return shColorOf(row, degree, d);
}

// The view-dependent part of the colour: real spherical harmonics in the trainers' order and signs.
fn shColorOf(row: ShRow, degree: u32, d: vec3f) -> vec3f {
  let a = row[0];
  let b = row[1];
  var color = 0.4886025119 * (-d.y * even(a.x, a.y) + d.z * odd(a.y, a.z) - d.x * even(a.w, b.x));
  if degree < 2u {
    return color;
  }
  let c = row[2];
  let s = d * d;
  color += 1.0925484306 * (d.x * d.y * odd(b.x, b.y) - d.y * d.z * even(b.z, b.w) - d.x * d.z * even(c.y, c.z));
  color += 0.3153915653 * (2.0 * s.z - s.x - s.y) * odd(b.w, c.x) + 0.5462742153 * (s.x - s.y) * odd(c.z, c.w);
  if degree < 3u {
    return color;
  }
  let e = row[3];
  let f = row[4];
  let g = row[5];
  color -= 0.5900435899 * (d.y * (3.0 * s.x - s.y) * even(e.x, e.y) + d.x * (s.x - 3.0 * s.y) * even(g.y, g.z));
  color += 2.8906114426 * d.x * d.y * d.z * odd(e.y, e.z) + 1.4453057213 * d.z * (s.x - s.y) * odd(f.w, g.x);
  color -= 0.4570457995 * (4.0 * s.z - s.x - s.y) * (d.y * even(e.w, f.x) + d.x * even(f.z, f.w));
  return color + 0.3731763326 * d.z * (2.0 * s.z - 3.0 * (s.x + s.y)) * odd(f.x, f.y);
}

fn even(first: u32, second: u32) -> vec3f {
  return vec3f(unpack2x16float(first), unpack2x16float(second).x);
}

fn odd(first: u32, second: u32) -> vec3f {
  return vec3f(unpack2x16float(first).y, unpack2x16float(second));
}
