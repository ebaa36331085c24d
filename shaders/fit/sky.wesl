// The splats of the sky's dome (see geometry/captures/sky.ts) stay where no photo needs them, so that it has no holes.

// `dome` is its centre and its radius.
fn isSky(position: vec3f, dome: vec4f) -> bool {
  return distance(position, dome.xyz) > 0.9 * dome.w;
}
