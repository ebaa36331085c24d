// Draws points as small discs, a thread for each (Schütz, Kerbl and Wimmer 2021). WebGPU has no atomics of 64 bits to keep
// a depth and a colour together, so this runs twice: for the nearest depth in each pixel, and then for the colour of the
// point that has it. Both runs are one kernel, so that they work out the very same depths.
import package::gpu::dispatch::WORKGROUPS_PER_ROW;
import package::raster::display::linearFromSrgb;
import package::raster::material::material;
import package::raster::sections::isCutAway;
import package::raster::vertex_shading::{depthCue, shadeColor};
import package::raster::vertices::{colors, linearColor, storedPosition, vertexPack};
import package::raster::view::{clipPosition, displaced, eyePosition, highlighted, meanScale, slotOf, view};
import super::pixels::paintOf;

const THREADS = 128u;
const SMALLEST_RADIUS_PX = 1.0;
const LARGEST_RADIUS_PX = 4.0;
// Points this small are so many to a pixel that each needs only its own.
const SPECK_RADIUS_PX = 0.3;

// As `COLORINGS` in `engine/points/draw-points.ts`. By a byte, `colors` holds one for each point.
const BY_RGB = 0u;
const BY_HEIGHT = 1u;

struct Cloud {
  count: u32,
  firstInstance: u32,
  // Zero in the run for depths.
  paints: u32,
  coloring: u32,
  eyeDome: u32,
  // The first and the last column of pixels that it may be drawn in.
  columnsPx: vec2i,
  // The height in eye space at which the palette starts, and one over the height that it spans.
  heights: vec2f,
}

struct Palette {
  // 256 display colours.
  words: array<vec4u, 64>,
}

@group(3) @binding(0) var<uniform> cloud: Cloud;
@group(3) @binding(1) var<uniform> pointPalette: Palette;
@group(3) @binding(2) var<storage, read_write> pointDepths: array<atomic<u32>>;
@group(3) @binding(3) var<storage, read_write> pointPaints: array<atomic<u32>>;

fn shadePoint(point: u32, placement: u32, inEye: vec3f) -> vec4f {
  var base = material.baseColor;
  var cue = 1.0;
  if (cloud.coloring == BY_RGB) {
    base *= linearColor(point);
    cue = depthCue(placement, inEye);
  } else {
    var entry = u32(255.0 * saturate((inEye.y - cloud.heights.x) * cloud.heights.y) + 0.5);
    if (cloud.coloring != BY_HEIGHT) { entry = extractBits(colors[point / 4u], 8u * (point % 4u), 8u); }
    base = vec4f(linearFromSrgb(unpack4x8unorm(pointPalette.words[entry / 4u][entry % 4u]).rgb), base.a);
  }
  return shadeColor(base, cue, point, placement, inEye);
}

fn coveredSamples(point: u32) -> u32 {
  if (material.blends == 0u && material.alphaCutoff == 0.0) { return 4u; }
  let alpha = material.baseColor.a * select(1.0, linearColor(point).a, cloud.coloring == BY_RGB);
  if (material.blends == 0u) { return select(0u, 4u, alpha >= material.alphaCutoff); }
  return select(0u, clamp(u32(4.0 * alpha + 0.5), 1u, 4u), alpha > 0.0);
}

// The third dimension of the dispatch counts the placements.
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let point = (id.y * WORKGROUPS_PER_ROW + id.x) * THREADS + thread;
  let drawn = slotOf(cloud.firstInstance + id.z, 0u);
  if (point >= cloud.count || drawn.isEmpty) { return; }
  let inEye = eyePosition(drawn.placement, storedPosition(point));
  let clip = clipPosition(inEye);
  if (!(clip.z > 0.0 && clip.z <= clip.w) || isCutAway(inEye)) { return; }
  let centerPx = (vec2f(0.5, -0.5) * clip.xy / clip.w + 0.5) * view.sizePx;
  if (any(abs(centerPx - 0.5 * view.sizePx) > 0.5 * view.sizePx + LARGEST_RADIUS_PX)) { return; }
  let samples = coveredSamples(point);
  if (samples == 0u) { return; }

  let naturalPx = vertexPack.pointRadius * meanScale(drawn.placement) * view.lens.focalPx.y / clip.w;
  let radiusPx = clamp(naturalPx, SMALLEST_RADIUS_PX, LARGEST_RADIUS_PX);
  let reachPx = select(radiusPx - 0.5, 0.0, naturalPx < SPECK_RADIUS_PX);
  let first = max(vec2i(floor(centerPx - reachPx)), vec2i(cloud.columnsPx.x, 0));
  let last = min(vec2i(floor(centerPx + reachPx)), vec2i(cloud.columnsPx.y, i32(view.sizePx.y) - 1));
  // The bits of positive floats are in the order of their values.
  let depth = bitcast<u32>(displaced(clip, vec2f(0.0), radiusPx).z / clip.w);
  var paint = 0u;
  for (var y = first.y; y <= last.y; y++) {
    for (var x = first.x; x <= last.x; x++) {
      if (distance(vec2f(f32(x), f32(y)) + 0.5, centerPx) > radiusPx) { continue; }
      let pixel = y * i32(view.sizePx.x) + x;
      // Most points are hidden, and a look costs far less than a write.
      let nearest = atomicLoad(&pointDepths[pixel]);
      if (cloud.paints == 0u) {
        if (depth > nearest) { atomicMax(&pointDepths[pixel], depth); }
      } else if (depth == nearest) {
        if (paint == 0u) {
          let color = highlighted(shadePoint(point, drawn.placement, inEye), drawn.highlight);
          paint = paintOf(color.rgb, samples, cloud.eyeDome != 0u);
        }
        // Of points at one depth, the same one wins in every frame.
        atomicMax(&pointPaints[pixel], paint);
      }
    }
  }
}
