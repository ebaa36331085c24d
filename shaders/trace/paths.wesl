// The path tracer. A thread follows a few paths at a time: it searches along all their rays, takes each through its next
// vertex, and so on. They are samples of one pixel or, where few samples are wanted, of one pixel in each of a few blocks.
import constants::PATHS_PER_THREAD;
import package::gpu::bits::lowestBit;
import package::gpu::dispatch::workgroupIndex;
import super::bounce::{keepPath, passShadow, passVertex, progress};
import super::color::luminance;
import super::film::{BLOCK_PIXELS, FilmPixel, FilmPlace, filmPage, placeInBlock};
import super::random::startRandom;
import super::search::{SHADOWS, searchLegs};
import super::shot::{cameraRay, tracedShot};
import super::vertex::Path;

struct Samples {
  first: u32,
  count: u32,
  pixelSidePx: f32,
  blocksPerWorkgroup: u32,
}

@group(0) @binding(4) var<uniform> wantedSamples: Samples;

// Consecutive paths of a thread, whose paths go by block and then by sample.
struct Bundle {
  firstBlock: u32,
  thread: u32,
  firstPath: u32,
}

// Where one of them adds to the film. This also starts its random numbers.
fn turnTo(bundle: Bundle, number: u32) -> FilmPlace {
  let path = bundle.firstPath + number;
  // Exact for such small numbers, and much cheaper than an integer division.
  let block = u32((f32(path) + 0.5) / f32(wantedSamples.count));
  var place = placeInBlock(bundle.firstBlock + block, bundle.thread);
  place.inside &= block < wantedSamples.blocksPerWorkgroup;
  startRandom(tracedShot.firstPx + place.pixel, wantedSamples.first + path - block * wantedSamples.count);
  return place;
}

// Returns a bit for each that is within the picture.
fn startPaths(bundle: Bundle) -> u32 {
  var started = 0u;
  for (var number = 0u; number < PATHS_PER_THREAD; number++) {
    let place = turnTo(bundle, number);
    if place.inside {
      var path: Path;
      path.ray = cameraRay(tracedShot.firstPx + place.pixel, wantedSamples.pixelSidePx);
      path.throughput = vec3f(1.0);
      keepPath(number, path);
      progress[number].sum = vec3f();
      started |= 1u << number;
    }
  }
  return started;
}

fn addToFilm(index: u32, sum: vec3f, albedo: f32) {
  // No number is better than one that would spoil the pixel for good.
  let light = select(vec3f(), sum, all(bitcast<vec3u>(sum) < vec3u(0x7f000000u)));
  let brightness = luminance(light) / albedo;
  filmPage[index].light += vec4f(light, 1.0);
  filmPage[index].normal.a += brightness * brightness;
}

fn addPaths(bundle: Bundle) {
  let started = startPaths(bundle);
  var wanted = started;
  for (var depth = 0u; wanted != 0u; depth++) {
    @if(!EMPTY) searchLegs(wanted);
    @if(SURFACES) for (var left = wanted >> SHADOWS; left != 0u; left &= left - 1u) {
      passShadow(lowestBit(left), depth - 1u, turnTo(bundle, lowestBit(left)).index);
    }
    var onward = 0u;
    for (var left = wanted % (1u << SHADOWS); left != 0u; left &= left - 1u) {
      onward |= passVertex(lowestBit(left), depth, turnTo(bundle, lowestBit(left)).index);
    }
    wanted = onward;
  }
  // In the samples' order, so that the sums round alike however the work was cut up.
  for (var left = started; left != 0u; left &= left - 1u) {
    let number = lowestBit(left);
    if progress[number].albedo > 0.0 {
      addToFilm(turnTo(bundle, number).index, progress[number].sum, progress[number].albedo);
    }
  }
}

@compute @workgroup_size(BLOCK_PIXELS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let blocks = wantedSamples.blocksPerWorkgroup;
  let firstBlock = workgroupIndex(group) * blocks;
  for (var block = 0u; block < blocks && wantedSamples.first == 0u; block++) {
    let place = placeInBlock(firstBlock + block, thread);
    if place.inside {
      filmPage[place.index] = FilmPixel();
    }
  }
  for (var firstPath = 0u; firstPath < blocks * wantedSamples.count; firstPath += PATHS_PER_THREAD) {
    addPaths(Bundle(firstBlock, thread, firstPath));
  }
}
