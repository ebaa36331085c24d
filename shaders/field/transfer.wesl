// Multiplies a spectrum by a filter.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::dense::{FIXED_ONE, cornerAt, frequencyOf};

// In voxels.
@group(0) @binding(10) var<uniform> width: f32;
@group(0) @binding(11) var<storage, read_write> spectrum: array<vec2f>;

const PI = 3.14159265;

// Inverts minus the seven-point Laplacian, and blurs by a Gaussian of deviation `width`. The mean is lost.
@compute @workgroup_size(THREADS)
fn poisson(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let bin = itemOf(id, thread);
  if bin == NONE {
    return;
  }
  let half = PI * frequencyOf(cornerAt(bin));
  // A series, since the built-in sine is too coarse near zero, where this is divided by.
  let square = half * half;
  let sine = half * (1.0 - square / 6.0 * (1.0 - square / 20.0 * (1.0 - square / 42.0)));
  let blur = exp(-2.0 * width * width * dot(half, half));
  spectrum[bin] *= select(blur / (4.0 * FIXED_ONE * max(dot(sine, sine), 1e-12)), 0.0, bin == 0u);
}

// Halves a wave of length `width`. Unlike a Gaussian it is flat at low frequencies, so round shapes do not shrink.
@compute @workgroup_size(THREADS)
fn lowPass(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let bin = itemOf(id, thread);
  if bin != NONE {
    let relative = width * frequencyOf(cornerAt(bin));
    spectrum[bin] *= exp2(-dot(relative, relative) * dot(relative, relative));
  }
}
