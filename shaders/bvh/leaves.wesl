// The two stages that read a geometry: `measure` before the tree is shaped, and `store` after, and again for a refit.
import constants::WORKGROUP_SIZE;
@if(SPLATS) import package::splats::stored::{loadCenter, loadShape, storedShapes};
import super::box::{Box, boxOf, emptyBox, merged};
import super::element::{Element, TRIANGLE, CURVE, FAINTEST, SPLAT_REACH, boxOfShape, elementOf, indexOf, shapeOf};
import super::slice::{slice, itemOf};

// What one dispatch reads: some runs in one set of buffers.
struct Reading {
  kind: u32,
  steps: u32,
  vertexCount: u32,
  // Negative if there are `radii`.
  radius: f32,
  firstRun: u32,
  endRun: u32,
}

// A run of a geometry's elements that goes into one tree.
struct Run {
  // Where it starts in the dispatch, and in its geometry.
  firstItem: u32,
  first: u32,
  // Where its geometry starts in the buffers.
  inBuffers: u32,
  // Added to each stored index.
  member: u32,
  // Where the run starts in the forest, and where its tree does, there and in the page.
  firstBox: u32,
  firstLeaf: u32,
  firstElement: u32,
}

@group(0) @binding(0) var<uniform> reading: Reading;
@group(0) @binding(1) var<storage, read> positions: array<f32>;
@group(0) @binding(2) var<storage, read> indices: array<u32>;
@group(0) @binding(3) var<storage, read> radii: array<f32>;
@group(0) @binding(4) var<storage, read> leafOrder: array<u32>;
@group(0) @binding(5) var<storage, read_write> boxes: array<Box>;
@group(0) @binding(6) var<storage, read_write> elements: array<Element>;
@group(0) @binding(7) var<storage, read> runs: array<Run>;
// The page has the elements already, and their order stays.
@group(0) @binding(8) var<uniform> refits: u32;

fn runOf(item: u32) -> Run {
  var found = reading.firstRun;
  var end = reading.endRun;
  while end - found > 1u {
    let middle = (found + end) / 2u;
    if runs[middle].firstItem <= item {
      found = middle;
    } else {
      end = middle;
    }
  }
  return runs[found];
}

struct Measured {
  element: Element,
  box: Box,
}

// A pose may overflow. One NaN in a box would hide all its neighbours.
fn finite(v: vec3f) -> vec3f {
  return select(vec3f(), v, (bitcast<vec3u>(v) & vec3u(0x7fffffffu)) < vec3u(0x7e000000u));
}

fn positionOf(vertex: u32, motionStep: u32) -> vec3f {
  let at = 3u * (motionStep * reading.vertexCount + vertex);
  return finite(vec3f(positions[at], positions[at + 1u], positions[at + 2u]));
}

@if(!SPLATS)
fn load(run: Run, index: u32, motionStep: u32) -> Measured {
  let at = run.inBuffers + index;
  var ends = vec2u(at);
  var third: vec3f;
  if reading.kind == TRIANGLE {
    ends = vec2u(indices[3u * at], indices[3u * at + 1u]);
    third = positionOf(indices[3u * at + 2u], motionStep);
  } else {
    if reading.kind == CURVE {
      ends = vec2u(indices[2u * at], indices[2u * at + 1u]);
    }
    third = abs(finite(select(vec3f(reading.radius), vec3f(radii[ends.x], radii[ends.y], 0.0), reading.radius < 0.0)));
  }
  let element = elementOf(positionOf(ends.x, motionStep), positionOf(ends.y, motionStep), bitcast<vec3u>(third), run.member + index);
  return Measured(element, boxOfShape(reading.kind, shapeOf(element)));
}

// A dropped or deleted splat has no opacity, and so no size.
@if(SPLATS)
fn load(run: Run, index: u32, motionStep: u32) -> Measured {
  let center = loadCenter(index);
  let position = finite(center.position);
  if center.opacity < FAINTEST {
    return Measured(elementOf(position, vec3f(1.0), vec3u(0x7fffu, 0u, 0u), index), boxOf(position, position));
  }
  let axes = loadShape(index, center.largestScale).axes;
  let reach = 1.001 * min(SPLAT_REACH, sqrt(2.0 * log(center.opacity / FAINTEST)) + 0.01);
  let extent = reach * sqrt(axes[0] * axes[0] + axes[1] * axes[1] + axes[2] * axes[2]);
  let perScale = 1.0 / vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
  let rest = vec3u(storedShapes[5u * index], storedShapes[5u * index + 1u], bitcast<u32>(center.opacity));
  return Measured(elementOf(position, perScale, rest, index), boxOf(position - extent, position + extent));
}

// Writes the boxes in the geometry's order. Each holds its element at all times.
@compute @workgroup_size(WORKGROUP_SIZE)
fn measure(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item >= slice.end {
    return;
  }
  let run = runOf(item);
  let inRun = item - run.firstItem;
  var box = emptyBox();
  for (var i = 0u; i < reading.steps; i++) {
    box = merged(box, load(run, run.first + inRun, i).box);
  }
  boxes[run.firstBox + inRun] = box;
}

// Writes the boxes and the elements in leaf order.
@compute @workgroup_size(WORKGROUP_SIZE)
fn store(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item >= slice.end {
    return;
  }
  let run = runOf(item);
  let inRun = item - run.firstItem;
  var leaf = inRun;
  var index = run.first + inRun;
  if refits != 0u {
    index = indexOf(elements[run.firstElement + leaf * reading.steps]);
  } else {
    leaf = leafOrder[run.firstBox + inRun] - run.firstLeaf;
  }
  let stored = run.firstElement + leaf * reading.steps;
  var box = emptyBox();
  for (var i = 0u; i < reading.steps; i++) {
    let measured = load(run, index, i);
    elements[stored + i] = measured.element;
    box = merged(box, measured.box);
  }
  boxes[run.firstLeaf + leaf] = box;
}
