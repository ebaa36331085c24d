// Turns and recolours rows of SH.

// A row becomes `turn` times its coefficients, each times `colors`.
struct ShStep {
  colors: mat4x4f,
  // 15 rows of 16 numbers.
  turn: array<vec4f, 60>,
  degree: u32,
  wordsPerRow: u32,
}

@group(0) @binding(5) var<uniform> shStep: ShStep;

// r, g, b for each coefficient.
alias ShValues = array<f32, 48>;

// The values beyond the step's degree are zero.
fn mappedSh(before: ptr<function, ShValues>) -> ShValues {
  var after: ShValues;
  for (var band = 1u; band <= shStep.degree; band++) {
    let first = band * band - 1u;
    for (var row = first; row <= first + 2u * band; row++) {
      var sum = vec3f(0.0);
      for (var k = first; k <= first + 2u * band; k++) {
        sum += shStep.turn[4u * row + k / 4u][k % 4u] * vec3f((*before)[3u * k], (*before)[3u * k + 1u], (*before)[3u * k + 2u]);
      }
      let mapped = clamp((shStep.colors * vec4f(sum, 0.0)).rgb, vec3f(-65504.0), vec3f(65504.0));
      after[3u * row] = mapped.r;
      after[3u * row + 1u] = mapped.g;
      after[3u * row + 2u] = mapped.b;
    }
  }
  return after;
}
