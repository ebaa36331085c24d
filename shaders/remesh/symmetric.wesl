// Of a symmetric system.
fn solve(m: mat3x3f, right: vec3f) -> vec3f {
  let adjugate = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return adjugate * right / dot(m[0], adjugate[0]);
}
