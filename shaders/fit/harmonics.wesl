// The real spherical harmonics of degrees 1 to 3, in the trainers' order and signs, four at a time.

// A column per harmonic: its value, then its derivatives by x, y and z. Those from `count` on are zero.
fn shGroup(group: u32, count: u32, d: vec3f) -> mat4x4f {
  let x = d.x;
  let y = d.y;
  let z = d.z;
  let s = d * d;
  let ring = 4.0 * s.z - s.x - s.y;
  let cone = 2.0 * s.z - s.x - s.y;
  let used = select(vec4f(0.0), vec4f(1.0), 4u * group + vec4u(0u, 1u, 2u, 3u) < vec4u(count));
  if group == 0u {
    return mat4x4f(
      used.x * -0.4886025119 * vec4f(y, 0.0, 1.0, 0.0),
      used.y * 0.4886025119 * vec4f(z, 0.0, 0.0, 1.0),
      used.z * -0.4886025119 * vec4f(x, 1.0, 0.0, 0.0),
      used.w * 1.0925484306 * vec4f(x * y, y, x, 0.0),
    );
  }
  if group == 1u {
    return mat4x4f(
      -1.0925484306 * vec4f(y * z, 0.0, z, y),
      0.3153915653 * vec4f(cone, -2.0 * x, -2.0 * y, 4.0 * z),
      -1.0925484306 * vec4f(x * z, z, 0.0, x),
      0.5462742153 * vec4f(s.x - s.y, 2.0 * x, -2.0 * y, 0.0),
    );
  }
  if group == 2u {
    return mat4x4f(
      -0.5900435899 * vec4f(y * (3.0 * s.x - s.y), 6.0 * x * y, 3.0 * (s.x - s.y), 0.0),
      2.8906114426 * vec4f(x * y * z, y * z, x * z, x * y),
      -0.4570457995 * vec4f(y * ring, -2.0 * x * y, ring - 2.0 * s.y, 8.0 * y * z),
      0.3731763326 * vec4f(z * (3.0 * cone - 4.0 * s.z), -6.0 * x * z, -6.0 * y * z, 3.0 * cone),
    );
  }
  return mat4x4f(
    -0.4570457995 * vec4f(x * ring, ring - 2.0 * s.x, -2.0 * x * y, 8.0 * x * z),
    1.4453057213 * vec4f(z * (s.x - s.y), 2.0 * x * z, -2.0 * y * z, s.x - s.y),
    -0.5900435899 * vec4f(x * (s.x - 3.0 * s.y), 3.0 * (s.x - s.y), -6.0 * x * y, 0.0),
    vec4f(0.0),
  );
}

fn valuesOf(group: mat4x4f) -> vec4f {
  return vec4f(group[0].x, group[1].x, group[2].x, group[3].x);
}
