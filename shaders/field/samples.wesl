// Points or splats in Morton order, in which every cell of every octree level is one run.
import package::remesh::slice::NONE;

// As `geometry/meshes/surface-samples.ts` describes it, in voxels.
struct Sample {
  position: vec3f,
  area: f32,
  normal: vec3f,
  color: u32,
}

// The piece of surface that a sample stands for.
struct Surfel {
  center: vec3f,
  // Of its neighbourhood, over which its area is spread.
  radius: f32,
  normal: vec3f,
  // Zero for a floater.
  area: f32,
  // 1 on a clean surface, and 0 in a haze of splats.
  crisp: f32,
  // It gets a wall if the indicator around it is below this.
  wallBelow: f32,
}

const ALWAYS = 1e9;
// Splats that cover a surface this much stand for all of it. Fainter ones count for less.
const FULL_COVER = 0.25;

@group(0) @binding(31) var<storage, read> sortedSamples: array<Sample>;
@group(0) @binding(32) var<storage, read> sortedKeys: array<u32>;

const LAST_CELL = 1023.0;
// Of a fuller cell, an even pick stands for the rest.
const MOST_PER_CELL = 48u;

fn mortonKey(cell: vec3u) -> u32 {
  var bits = (cell | (cell << vec3u(16u))) & vec3u(0x030000ffu);
  bits = (bits | (bits << vec3u(8u))) & vec3u(0x0300f00fu);
  bits = (bits | (bits << vec3u(4u))) & vec3u(0x030c30c3u);
  bits = (bits | (bits << vec3u(2u))) & vec3u(0x09249249u);
  return bits.x | (bits.y << 1u) | (bits.z << 2u);
}

fn cellOf(position: vec3f) -> vec3u {
  return vec3u(clamp(position, vec3f(0.0), vec3f(LAST_CELL)));
}

fn firstKeyFrom(key: u32, start: u32) -> u32 {
  var low = start;
  for (var high = arrayLength(&sortedKeys); low < high;) {
    let middle = (low + high) / 2u;
    if sortedKeys[middle] < key {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  return low;
}

// Visits the samples in the cells that a ball touches: at most three along each axis.
struct Search {
  low: vec3u,
  level: u32,
  cells: vec3u,
  cell: u32,
  next: u32,
  end: u32,
  // How many samples the last one stands for.
  stride: u32,
}

fn searchAround(center: vec3f, radius: f32) -> Search {
  let level = u32(ceil(log2(max(radius, 1.0))));
  let low = cellOf(center - radius) >> vec3u(level);
  return Search(low, level, (cellOf(center + radius) >> vec3u(level)) - low + 1u, 0u, 0u, 0u, 1u);
}

// NONE at the end.
fn nextSample(search: ptr<function, Search>) -> u32 {
  let cells = (*search).cells;
  while (*search).next >= (*search).end {
    let cell = (*search).cell;
    if cell == cells.x * cells.y * cells.z {
      return NONE;
    }
    let key = mortonKey((*search).low + vec3u(cell, cell / cells.x, cell / (cells.x * cells.y)) % cells);
    (*search).next = firstKeyFrom(key << (3u * (*search).level), 0u);
    (*search).end = firstKeyFrom((key + 1u) << (3u * (*search).level), (*search).next);
    (*search).stride = ((*search).end - (*search).next) / MOST_PER_CELL + 1u;
    (*search).cell++;
  }
  (*search).next += (*search).stride;
  return (*search).next - (*search).stride;
}

fn opacityOf(sample: Sample) -> f32 {
  return f32(sample.color >> 24u) / 255.0;
}

// Opacity times area, without letting one large splat outvote a neighbourhood.
fn weightOf(sample: Sample, radius: f32) -> f32 {
  return opacityOf(sample) * min(sample.area, 0.5 * radius * radius);
}

// Zero from `radius` on. Its integral over a plane through the centre is 1.
fn falloff(offset: vec3f, radius: f32) -> f32 {
  let rest = max(0.0, 1.0 - dot(offset, offset) / (radius * radius));
  return rest * rest * 0.95493 / (radius * radius);
}

// Point `index` of an even spiral over the plane across `normal`, at `distance` from its centre.
fn spiral(normal: vec3f, index: u32, distance: f32) -> vec3f {
  let across = normalize(cross(normal, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(normal.x) > 0.7)));
  let angle = 6.2831853 * (f32(index * 2654435769u) / 4294967296.0 - 0.5);
  return distance * (cos(angle) * across + sin(angle) * cross(normal, across));
}

fn distanceToDisc(point: vec3f, surfel: Surfel, radius: f32) -> f32 {
  let height = dot(point - surfel.center, surfel.normal);
  return length(vec2f(height, max(0.0, length(point - surfel.center - height * surfel.normal) - radius)));
}
