// The sums over each pixel's paths, in blocks of 8 by 8 pixels.
import package::gpu::dispatch::workgroupIndex;

const BLOCK_SIDE = 8u;
const BLOCK_PIXELS = 64u;

// A path from the camera first meets something lit, something already in display space, or the background.
struct FilmPixel {
  // The light of the first kind, and their count.
  light: vec4f,
  // The colours of the second kind, and their count.
  shown: vec4f,
  // Of the first kind. Then the shadow that the others have caught.
  albedo: vec4f,
  // Of the first kind. Then the squares of their brightness without the albedo.
  normal: vec4f,
  // What the surfaces of the first kind give off themselves. It has no noise, and would only bleed if it were smoothed.
  glow: vec3f,
  // The distances of those that met anything, and their count.
  distance: vec2f,
}

// Consecutive blocks within one page of the film.
struct Blocks {
  sizePx: vec2u,
  first: u32,
  count: u32,
  firstOfPage: u32,
}

@group(0) @binding(0) var<uniform> filmBlocks: Blocks;
@group(0) @binding(1) var<storage, read_write> filmPage: array<FilmPixel>;

struct FilmPlace {
  pixel: vec2u,
  // In the page.
  index: u32,
  inside: bool,
}

fn filmPlace(group: vec3u, thread: u32) -> FilmPlace {
  return placeInBlock(workgroupIndex(group), thread);
}

// `number` counts from the first of `filmBlocks`.
fn placeInBlock(number: u32, thread: u32) -> FilmPlace {
  let block = filmBlocks.first + number;
  let perRow = (filmBlocks.sizePx.x + BLOCK_SIDE - 1u) / BLOCK_SIDE;
  let pixel = BLOCK_SIDE * vec2u(block % perRow, block / perRow) + vec2u(thread % BLOCK_SIDE, thread / BLOCK_SIDE);
  let inside = number < filmBlocks.count && all(pixel < filmBlocks.sizePx);
  return FilmPlace(pixel, (block - filmBlocks.firstOfPage) * BLOCK_PIXELS + thread, inside);
}

// What light is divided by before it is smoothed, so that textures stay sharp. The floor is what a black surface reflects.
fn albedoOf(color: vec3f) -> vec3f {
  return color + 0.05;
}
