// Answers a list of rays for the CPU. Each kernel runs once per page, in order, and improves on the pages before.
import constants::WORKGROUP_SIZE;
import package::gpu::dispatch::workgroupIndex;
import super::queries::{LISTED_HITS, coverageOf, localHits, transmittance};
import super::element::SPLAT;
import super::ray::{Ray, Hit, isCloser, isHit, noHit, rayOf};
import super::scene::bvhPage;
import super::walk::{advance, startWalk};

// What the rays share.
struct Batch {
  rayCount: u32,
  pageCount: u32,
  // How many times `findHalfOpaque` has been through all pages.
  turn: u32,
  time: f32,
  mask: u32,
  object: u32,
}

struct GivenRay {
  origin: vec3f,
  tMin: f32,
  originRest: vec3f,
  tMax: f32,
  direction: vec3f,
  radiusPerT: f32,
}

struct Answer {
  // Or the transmittance.
  t: f32,
  u: f32,
  v: f32,
  instance: u32,
  element: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage, read> givenRays: array<GivenRay>;
@group(0) @binding(2) var<storage, read_write> answers: array<Answer>;

fn rayAt(index: u32) -> Ray {
  let given = givenRays[index];
  var ray = rayOf(given.origin, given.direction, batch.mask);
  ray.originRest = given.originRest;
  ray.tMin = given.tMin;
  ray.tMax = given.tMax;
  ray.radiusPerT = given.radiusPerT;
  ray.time = batch.time;
  ray.object = batch.object;
  return ray;
}

fn answerOf(hit: Hit) -> Answer {
  return Answer(hit.t, hit.uv.x, hit.uv.y, hit.instance, hit.element);
}

fn hitOf(answer: Answer) -> Hit {
  return Hit(vec2f(answer.u, answer.v), answer.t, answer.instance, answer.element, 0u, 0u, 0u, 0u);
}

// The nearest hit, however clear.
@compute @workgroup_size(WORKGROUP_SIZE)
fn findClosest(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if index >= batch.rayCount {
    return;
  }
  var best = noHit();
  if bvhPage > 0u {
    best = hitOf(answers[index]);
  }
  var walk = startWalk(rayAt(index));
  walk.ray.tMax = min(walk.ray.tMax, best.t);
  while walk.going {
    let hit = advance(&walk);
    if isHit(hit) && isCloser(hit, best) {
      best = hit;
      walk.ray.tMax = hit.t;
    }
  }
  answers[index] = answerOf(best);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn findTransmittance(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if index < batch.rayCount {
    answers[index].t = select(1.0, answers[index].t, bvhPage > 0u) * transmittance(rayAt(index));
  }
}

// Puts a hit into the ordered list of `count` answers that starts at `first`, and drops the last.
fn insertAnswer(first: u32, count: u32, hit: Hit) {
  var at = first + count - 1u;
  if isCloser(hit, hitOf(answers[at])) {
    for (; at > first && isCloser(hit, hitOf(answers[at - 1u])); at--) {
      answers[at] = answers[at - 1u];
    }
    answers[at] = answerOf(hit);
  }
}

fn startAnswers(first: u32, count: u32) {
  for (var i = 0u; i < count && bvhPage == 0u; i++) {
    answers[first + i] = answerOf(noHit());
  }
}

// LISTED_HITS answers for each ray.
@compute @workgroup_size(WORKGROUP_SIZE)
fn findLocal(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if index >= batch.rayCount {
    return;
  }
  startAnswers(index * LISTED_HITS, LISTED_HITS);
  var list = localHits(rayAt(index), batch.object);
  for (var i = 0u; i < list.count; i++) {
    insertAnswer(index * LISTED_HITS, LISTED_HITS, list.hits[i]);
  }
}

// How many hits one turn puts in order. As in `cast-rays.ts`.
const LAYERS = 16u;

// For each ray, the light that is left after the hit in its answer. Zero once that is the last word.
@group(0) @binding(3) var<storage, read_write> lightLeft: array<f32>;
@group(0) @binding(4) var<storage, read_write> unfinished: atomic<u32>;

// The hit at which the opacity along the ray reaches a half. Each turn lists the next hits, after all rays' answers.
@compute @workgroup_size(WORKGROUP_SIZE)
fn findHalfOpaque(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = workgroupIndex(id) * WORKGROUP_SIZE + thread;
  if index >= batch.rayCount || (batch.turn > 0u && lightLeft[index] == 0.0) {
    return;
  }
  var passed = noHit();
  passed.t = -1.0;
  var light = 1.0;
  if batch.turn > 0u {
    passed = hitOf(answers[index]);
    light = lightLeft[index];
  }
  let first = batch.rayCount + index * LAYERS;
  startAnswers(first, LAYERS);
  var walk = startWalk(rayAt(index));
  walk.ray.tMin = max(walk.ray.tMin, passed.t);
  while walk.going {
    var hit = advance(&walk);
    if isHit(hit) && isCloser(passed, hit) {
      // Solids are opaque. Their v is never negative, which tells the two apart in the list.
      hit.uv = select(hit.uv, vec2f(coverageOf(hit), -1.0), hit.kind == SPLAT);
      insertAnswer(first, LAYERS, hit);
      walk.ray.tMax = min(walk.ray.tMax, select(hit.t, answers[first + LAYERS - 1u].t, hit.kind == SPLAT));
    }
  }
  if bvhPage + 1u < batch.pageCount {
    return;
  }
  for (var i = 0u; i < LAYERS && light > 0.5; i++) {
    let next = answers[first + i];
    light *= select(0.0, 1.0 - next.u, next.v < 0.0);
    answers[index] = Answer(next.t, next.u, max(next.v, 0.0), next.instance, next.element);
  }
  lightLeft[index] = select(0.0, light, light > 0.5);
  if light > 0.5 {
    atomicAdd(&unfinished, 1u);
  }
}
