import package::raster::display::linearFromSrgb;

fn luminance(light: vec3f) -> f32 {
  return dot(light, vec3f(0.2126, 0.7152, 0.0722));
}

fn brightest(light: vec3f) -> f32 {
  return max(light.r, max(light.g, light.b));
}

// The light that the neutral tone map shows as this colour, short of its highlights. A splat in a mirror then looks as
// it does beside it.
fn lightFromDisplay(shown: vec3f) -> vec3f {
  let lowered = linearFromSrgb(shown);
  let least = min(0.04, min(lowered.r, min(lowered.g, lowered.b)));
  return lowered + (0.4 * sqrt(least) - least);
}
