// From light to the values that a screen shows.

fn linearFromSrgb(encoded: vec3f) -> vec3f {
  return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

fn srgbFromLinear(light: vec3f) -> vec3f {
  let clipped = saturate(light);
  return select(1.055 * pow(clipped, vec3f(1.0 / 2.4)) - 0.055, 12.92 * clipped, clipped <= vec3f(0.0031308));
}

// Khronos PBR Neutral. It takes away the 4% that a dielectric reflects, so that a surface under even white light shows
// its base colour, and it compresses only highlights, without turning their hue.
fn neutralToneMap(light: vec3f) -> vec3f {
  const REFLECTED = 0.04;
  const KNEE = 0.8 - REFLECTED;
  const DESATURATION = 0.15;
  let least = min(light.r, min(light.g, light.b));
  let lowered = light - select(REFLECTED, least - least * least / (4.0 * REFLECTED), least < 2.0 * REFLECTED);
  let peak = max(lowered.r, max(lowered.g, lowered.b));
  if (peak <= KNEE) { return lowered; }
  let newPeak = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
  return mix(vec3f(newPeak), lowered * (newPeak / peak), 1.0 / (DESATURATION * (peak - newPeak) + 1.0));
}
