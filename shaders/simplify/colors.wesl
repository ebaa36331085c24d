// Holds the vertices between which the colour changes. Those that stay free have only neighbours of their own shade, before
// a collapse and after it, so no point of the surface changes its colour by a whole shade.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::state::{LOCKED, cornerVertices, raiseFlags};

// sRGB and alpha.
@group(0) @binding(20) var<storage, read> vertexColors: array<u32>;

// A shade is eight levels of each channel wide.
const SHADE_BITS = 0xf8f8f8u;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let face = itemOf(id, thread);
  if face == NONE {
    return;
  }
  let vertices = vec3u(cornerVertices[3u * face], cornerVertices[3u * face + 1u], cornerVertices[3u * face + 2u]);
  let colors = vec3u(vertexColors[vertices.x], vertexColors[vertices.y], vertexColors[vertices.z]);
  if (((colors.x ^ colors.y) | (colors.x ^ colors.z)) & SHADE_BITS) != 0u {
    for (var i = 0u; i < 3u; i++) {
      raiseFlags(vertices[i], LOCKED);
    }
  }
}
