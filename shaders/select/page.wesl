// What the kernels that run over one page of splats share.
import package::gpu::dispatch::workgroupIndex;
import package::splats::opacity::packOpacity;

const THREADS = 256u;

// It stands inside uniforms, where only Chrome takes a struct that is not a multiple of 16 bytes.
struct Page {
  @align(16) count: u32,
  // The number of its first splat in the node's masks.
  firstBit: u32,
}

fn threadIndex(workgroupId: vec3u, thread: u32) -> u32 {
  return workgroupIndex(workgroupId) * THREADS + thread;
}

fn bitOf(index: u32) -> u32 {
  return 1u << (index % 32u);
}

// A splat that the reader dropped or an edit removed keeps its place, with a centre of zeros.
fn isPresent(center: vec4u) -> bool {
  return any(center != vec4u(0u));
}

// The cube from -1 to 1, or the unit sphere.
fn isInVolume(point: vec3f, isSphere: bool) -> bool {
  let squares = point * point;
  return select(max(squares.x, max(squares.y, squares.z)), squares.x + squares.y + squares.z, isSphere) <= 1.0;
}

// Of the last two words of a splat's shape.
fn colorIn(redGreen: u32, blueRow: u32) -> vec3f {
  return vec3f(unpack2x16float(redGreen), unpack2x16float(blueRow & 0xffffu).x);
}

fn packColor(color: vec3f, blueRow: u32) -> vec2u {
  let finite = clamp(color, vec3f(-65504.0), vec3f(65504.0));
  return vec2u(pack2x16float(finite.rg), (pack2x16float(finite.bb) & 0xffffu) | (blueRow & 0xffff0000u));
}

fn withOpacity(scaleAndOpacity: u32, opacity: f32) -> u32 {
  return (scaleAndOpacity & 0xffffu) | packOpacity(opacity);
}

// How often a splat's axes were turned from (x, y, z) to (y, z, x) to put the largest first, by its shape's first word.
fn axisTurnsIn(word: u32) -> u32 {
  return (word & 1u) | ((word >> 15u) & 2u);
}

fn withAxisTurns(word: u32, turns: u32) -> u32 {
  return (word & ~0x10001u) | (turns & 1u) | ((turns & 2u) << 15u);
}
