// The texels of a SOG. `formats/sog/quantise.ts` is its twin, and gives the reasons for the weights.
import constants::{HISTOGRAM_BINS, HISTOGRAM_RANGE};
import package::select::page::{THREADS, threadIndex};
import super::table::{largestComponent, largestOf, mortonKey, quantized, tableColors, tablePlaces, tableRotations, tableSizes};

// The columns and the pictures, as `engine/quantise/sog.ts` numbers them.
const COLORS = 0u;
const SCALES = 1u;
const LABELS = 2u;
const ROTATIONS = 3u;
const LOW_STEPS = 4u;
const HIGH_STEPS = 5u;
const LOW_KEYS = 6u;
const HIGH_KEYS = 7u;

// Of a weight of 1. There are no float atomics, and the largest weight still fits a word.
const WEIGHT_UNITS = 16777216.0;

struct Job {
  // Steps are counted from the point of the box that is nearest to zero, which keeps their digits far from the origin.
  anchor: vec3f,
  count: u32,
  anchorSteps: vec3f,
  what: u32,
  stepsPerLog: vec3f,
  middleLogArea: f32,
  cellsPerStep: vec3f,
}

@group(0) @binding(5) var<uniform> job: Job;
@group(0) @binding(6) var<storage, read> splatOrder: array<u32>;
@group(0) @binding(7) var<storage, read> codeOfBin: array<u32>;
@group(0) @binding(8) var<storage, read_write> outputWords: array<u32>;
// For each bin, two numbers of 64 bits: its weight, and that times how far into the bin the values lie.
@group(0) @binding(9) var<storage, read_write> binWeights: array<atomic<u32>>;

// log(1 + x), by the series of the inverse hyperbolic tangent where the sum would lose x's digits.
fn logOfOnePlus(x: vec3f) -> vec3f {
  let z = x / (2.0 + x);
  let zz = z * z;
  let series = 2.0 * z * (1.0 + zz * (1.0 / 3.0 + zz * (1.0 / 5.0 + zz * (1.0 / 7.0 + zz / 9.0))));
  return select(log(1.0 + x), series, x < vec3f(0.5));
}

fn stepsOf(splat: u32) -> vec3u {
  let offset = tablePlaces[splat].xyz - job.anchor;
  let logs = sign(offset) * logOfOnePlus(abs(offset) / (1.0 + abs(job.anchor)));
  return vec3u(clamp(job.anchorSteps + logs * job.stepsPerLog, vec3f(0.0), vec3f(65535.0)) + 0.5);
}

// The bin, and in the fraction how far into it the value lies.
fn placeInBins(values: vec3f) -> vec3f {
  let middle = f32((HISTOGRAM_BINS - 1u) / 2u);
  return clamp(values / f32(HISTOGRAM_RANGE), vec3f(-1.0), vec3f(1.0)) * middle + (middle + 0.5);
}

fn texel(rgb: vec3u, alpha: u32) -> u32 {
  return rgb.r | (rgb.g << 8u) | (rgb.b << 16u) | (alpha << 24u);
}

fn codesOf(values: vec3f) -> vec3u {
  let bins = vec3u(placeInBins(values));
  return vec3u(codeOfBin[bins.x], codeOfBin[bins.y], codeOfBin[bins.z]);
}

fn smallestThreeTexel(q: vec4f) -> u32 {
  let largest = largestComponent(q);
  var bytes: vec3u;
  for (var i = 0u; i < 3u; i++) {
    bytes[i] = quantized((q[i + u32(i >= largest)] * sign(q[largest]) * sqrt(0.5) + 0.5) * 255.0, 255.0);
  }
  return texel(bytes, 252u + largest);
}

fn wordOf(splat: u32) -> u32 {
  switch job.what {
    case COLORS: {
      return texel(codesOf(tableColors[splat].xyz), quantized(255.0 * tablePlaces[splat].w, 255.0));
    }
    case SCALES: {
      return texel(codesOf(tableSizes[splat].xyz), 255u);
    }
    case LABELS: {
      return codeOfBin[u32(tableColors[splat].w)] | 0xff000000u;
    }
    case ROTATIONS: {
      return smallestThreeTexel(tableRotations[splat]);
    }
    case LOW_STEPS, HIGH_STEPS: {
      return texel((stepsOf(splat) >> vec3u(8u * (job.what - LOW_STEPS))) & vec3u(255u), 255u);
    }
    default: {
      let cell = vec3u(vec3f(stepsOf(splat)) * job.cellsPerStep);
      return mortonKey((cell >> vec3u(8u * (job.what - LOW_KEYS))) & vec3u(255u));
    }
  }
}

// The low keys are the first to be sorted, so there is no order yet.
@compute @workgroup_size(THREADS)
fn fill(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i < job.count {
    outputWords[i] = wordOf(select(splatOrder[i], i, job.what == LOW_KEYS));
  }
}

@compute @workgroup_size(THREADS)
fn weigh(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i < job.count {
    let logScales = tableSizes[i].xyz;
    let logArea = logScales.x + logScales.y + logScales.z + largestOf(-logScales);
    tableSizes[i].w = (tablePlaces[i].w + 0.004) * exp(clamp((logArea - job.middleLogArea) / 2.0, -4.0, 4.0));
  }
}

fn addWide(word: u32, units: u32) {
  if atomicAdd(&binWeights[word], units) > ~units {
    atomicAdd(&binWeights[word + 1u], 1u);
  }
}

fn addToBin(place: f32, weight: f32) {
  let units = ceil(weight * WEIGHT_UNITS);
  addWide(4u * u32(place), u32(units));
  addWide(4u * u32(place) + 2u, u32(units * fract(place) + 0.5));
}

@compute @workgroup_size(THREADS)
fn count(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i >= job.count {
    return;
  }
  let size = tableSizes[i];
  if job.what == LABELS {
    addToBin(tableColors[i].w, size.w);
    return;
  }
  let places = placeInBins(select(size.xyz, tableColors[i].xyz, job.what == COLORS));
  let shares = select(0.002 + exp(size.xyz - largestOf(size.xyz)), vec3f(1.0), job.what == COLORS);
  for (var axis = 0u; axis < 3u; axis++) {
    addToBin(places[axis], size.w * shares[axis]);
  }
}
