// Sums the spectra of two real fields over shells around frequency zero.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::dense::{fieldSize, indexOf, frequencyOf};

// Shells are 0.5 / (count - 1) cycles per voxel apart.
@group(0) @binding(10) var<uniform> shellCount: u32;
// The transform of the first field plus i times the second.
@group(0) @binding(11) var<storage, read> spectrum: array<vec2f>;
// For each thread and shell: the first's power, the second's, the real part of their product, and the count of bins.
@group(0) @binding(12) var<storage, read_write> partials: array<vec4f>;

// As in `field-spectrum.ts`. Each thread has sums of its own, since WebGPU has no float atomics.
const THREADS_PER_PLANE = 8;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  for (var y = i32(item) % THREADS_PER_PLANE; y < fieldSize.y; y += THREADS_PER_PLANE) {
    for (var x = 0; x < fieldSize.x; x++) {
      let bin = vec3i(x, y, i32(item) / THREADS_PER_PLANE);
      let own = spectrum[indexOf(bin)];
      let mirrored = spectrum[indexOf((fieldSize - bin) % fieldSize)];
      let first = 0.5 * vec2f(own.x + mirrored.x, own.y - mirrored.y);
      let second = 0.5 * vec2f(own.y + mirrored.y, mirrored.x - own.x);
      // The nudge settles the bins that lie exactly between two shells.
      let shell = u32(2.0 * f32(shellCount - 1u) * length(frequencyOf(bin)) + 0.501);
      if shell < shellCount {
        partials[item * shellCount + shell] += vec4f(dot(first, first), dot(second, second), dot(first, second), 1.0);
      }
    }
  }
}
