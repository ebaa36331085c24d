// What a filter keeps of each frequency. Its edges are soft, since a hard one makes a picture ring.
import constants::MAX_NOTCHES;

// In cycles per pixel. A pass that is not used is zero.
struct Filter {
  lowPass: f32,
  highPass: f32,
  notchCount: u32,
  // The centre, then the radius.
  notches: array<vec4f, MAX_NOTCHES>,
}

@group(0) @binding(7) var<uniform> spectrumFilter: Filter;

// A fourth-order Butterworth filter run both ways: a half at the cutoff, and no change of phase.
fn below(cutoff: f32, frequency: f32) -> f32 {
  return 1.0 / (1.0 + pow(clamp(frequency / cutoff, 1e-3, 1e3), 8.0));
}

// The spectrum is periodic, so what lies beyond one border is near the other.
fn periodicLength(frequency: vec2f) -> f32 {
  return length(frequency - round(frequency));
}

fn gainAt(frequency: vec2f) -> f32 {
  var gain = 1.0;
  if (spectrumFilter.lowPass > 0.0) {
    gain *= below(spectrumFilter.lowPass, periodicLength(frequency));
  }
  if (spectrumFilter.highPass > 0.0) {
    gain *= 1.0 - below(spectrumFilter.highPass, periodicLength(frequency));
  }
  for (var index = 0u; index < spectrumFilter.notchCount; index++) {
    let notch = spectrumFilter.notches[index];
    let nearer = min(periodicLength(frequency - notch.xy), periodicLength(frequency + notch.xy));
    gain = min(gain, smoothstep(1.0, 1.5, nearer / notch.z));
  }
  return gain;
}
