// What a point leaves in a pixel beside its depth: its display colour, how many of the four samples it covers, and
// whether eye-dome lighting applies.
const EYE_DOME = 0x80000000u;

fn paintOf(color: vec3f, samples: u32, eyeDome: bool) -> u32 {
  return pack4x8unorm(vec4f(color, 0.0)) | (samples << 24u) | select(0u, EYE_DOME, eyeDome);
}

fn samplesIn(paint: u32) -> u32 {
  return (paint >> 24u) & 7u;
}
