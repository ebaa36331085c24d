// Counts in the stencil how often a ray from each point of a section plane leaves a mesh, less how often it enters.
// A matrix slides the triangles along the ray's direction into the plane. Its z is the height over the plane, so the
// rasteriser clips away those that lie behind the ray's start.
import super::vertices::storedPosition;

@group(0) @binding(0) var<storage, read> clipFromPrimitives: array<mat4x4f>;

@vertex
fn vertexMain(@builtin(vertex_index) vertex: u32, @builtin(instance_index) ray: u32) -> @builtin(position) vec4f {
  return clipFromPrimitives[ray] * vec4f(storedPosition(vertex), 1.0);
}

@fragment
fn fragmentMain() -> @location(0) vec4f {
  return vec4f(0.0);
}
