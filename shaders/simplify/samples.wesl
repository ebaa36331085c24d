// Holds the error bound. Points of the input each follow the face nearest to them, and refuse a collapse that would leave them
// too far. The two surfaces are farthest apart at a vertex of the input or on an edge where it bends, so those are the points.
import package::bvh::nearest_on_triangle::nearestOnTriangle;
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::state::{
  CROSSES, STRAYS, areaNormalOf, cornersBeside, farEdgeOf, firstInFan, liveVertexOf, moverAmong, nextInFan, offsetOf,
  positionOf, raiseFlags, roundTallies, simplifySettings, unitOf, vertexStates, verticesOfFace
};

struct Sample {
  // It lies this share of the way from one vertex to another.
  start: u32,
  end: u32,
  share: f32,
  face: u32,
  // The nearest one if the collapse that `face` is part of is made.
  nextFace: u32,
}

@group(0) @binding(20) var<storage, read_write> samples: array<Sample>;
@group(0) @binding(21) var<storage, read> newFromOld: array<u32>;

// Of the bound. The rest is left for the surface between the samples.
const SAMPLE_SHARE = 0.75;
// An edge gets a sample if its length times the angle between its faces is above this share of the bound, and more as it rises.
const BEND_SHARE = 0.2;
const MAX_PER_EDGE = 7.0;

// A buffer that is too short only gets them counted.
fn addSample(start: u32, end: u32, share: f32, corner: u32) {
  let at = atomicAdd(&roundTallies.samples, 1u);
  if at < arrayLength(&samples) {
    samples[at] = Sample(start, end, share, corner / 3u, NONE);
  }
}

@compute @workgroup_size(THREADS)
fn listSamples(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = liveVertexOf(id, thread);
  if vertex == NONE {
    return;
  }
  let here = positionOf(vertex);
  addSample(vertex, vertex, 0.0, firstInFan(vertex));
  for (var corner = firstInFan(vertex); corner != NONE; corner = nextInFan(corner)) {
    let edge = farEdgeOf(corner);
    if edge.x > vertex {
      let beside = cornersBeside(vertex, edge.x).y;
      let beyond = farEdgeOf(select(beside, corner, beside == NONE));
      let turn = distance(unitOf(areaNormalOf(here, edge)), unitOf(areaNormalOf(here, beyond)));
      let count = min(MAX_PER_EDGE, floor(sqrt(turn * distance(here, positionOf(edge.x)) / (BEND_SHARE * simplifySettings.maxError))));
      for (var i = 1.0; i <= count; i += 1.0) {
        addSample(vertex, edge.x, i / (count + 1.0), corner);
      }
    }
  }
}

@compute @workgroup_size(THREADS)
fn testSamples(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let mover = moverAmong(verticesOfFace(samples[item].face), 0u);
  if mover == NONE {
    return;
  }
  let goal = vertexStates[mover].goal;
  let there = positionOf(goal);
  let apex = -mix(offsetOf(samples[item].start, there), offsetOf(samples[item].end, there), samples[item].share);
  var least = 3e38;
  var nearest = NONE;
  var nearestNormal = vec3f();
  var facing = vec3f();
  for (var corner = firstInFan(mover); corner != NONE; corner = nextInFan(corner)) {
    let edge = farEdgeOf(corner);
    if all(edge != vec2u(goal)) {
      let p = offsetOf(edge.x, there);
      let q = offsetOf(edge.y, there);
      let gap = nearestOnTriangle(apex, p, q, unitOf(cross(p, q))).z;
      nearest = select(nearest, corner / 3u, gap < least);
      nearestNormal = select(nearestNormal, unitOf(cross(p, q)), gap < least);
      facing += unitOf(cross(p, q));
      least = min(least, gap);
    }
  }
  samples[item].nextFace = nearest;
  // A ridge stands farther above a point under it than either of its slopes is from the point.
  let height = least / max(dot(nearestNormal, unitOf(facing)), 0.25);
  if height > SAMPLE_SHARE * simplifySettings.maxError * simplifySettings.scale {
    raiseFlags(mover, STRAYS);
  }
}

@compute @workgroup_size(THREADS)
fn followCollapses(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE || samples[item].nextFace == NONE {
    return;
  }
  if moverAmong(verticesOfFace(samples[item].face), STRAYS | CROSSES) != NONE {
    samples[item].face = samples[item].nextFace;
  }
  samples[item].nextFace = NONE;
}

@compute @workgroup_size(THREADS)
fn followSweep(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item != NONE {
    samples[item].face = newFromOld[samples[item].face];
  }
}
