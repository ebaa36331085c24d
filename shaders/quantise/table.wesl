// The splats of one file, in its axes, as columns. The functions here follow `formats/splat-output/writer.ts`.

// The position and the opacity.
@group(0) @binding(0) var<storage, read_write> tablePlaces: array<vec4f>;
// The log scales, and how much the splat's errors show.
@group(0) @binding(1) var<storage, read_write> tableSizes: array<vec4f>;
// w, x, y, z, of unit length.
@group(0) @binding(2) var<storage, read_write> tableRotations: array<vec4f>;
// The zeroth SH coefficients, and the row of the palette.
@group(0) @binding(3) var<storage, read_write> tableColors: array<vec4f>;
// Half floats, in rows that are padded with zeros.
@group(0) @binding(4) var<storage, read_write> tableSh: array<vec2u>;

fn shQuad(index: u32) -> vec4f {
  return vec4f(unpack2x16float(tableSh[index].x), unpack2x16float(tableSh[index].y));
}

fn quantized(value: f32, most: f32) -> u32 {
  return u32(clamp(value, 0.0, most) + 0.5);
}

fn largestComponent(q: vec4f) -> u32 {
  var largest = 0u;
  for (var i = 1u; i < 4u; i++) {
    largest = select(largest, i, abs(q[i]) > abs(q[largest]));
  }
  return largest;
}

fn largestOf(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

// Of a point in a cube of 256 steps a side.
fn mortonKey(bytes: vec3u) -> u32 {
  var spread = (bytes | (bytes << vec3u(8u))) & vec3u(0x00f00fu);
  spread = (spread | (spread << vec3u(4u))) & vec3u(0x0c30c3u);
  spread = (spread | (spread << vec3u(2u))) & vec3u(0x249249u);
  return spread.x | (spread.y << 1u) | (spread.z << 2u);
}

// The product of two quaternions.
fn times(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(a.x * b.x - dot(a.yzw, b.yzw), a.x * b.yzw + b.x * a.yzw + cross(a.yzw, b.yzw));
}
