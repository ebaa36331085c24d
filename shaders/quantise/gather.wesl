// Fills the table from the stored pages, without the splats that are gone, and measures it.
import constants::{LOG_SCALE_RANGE, SH_DC};
import package::select::page::{Page, THREADS, axisTurnsIn, bitOf, colorIn, threadIndex};
import package::select::sh_step::{ShValues, mappedSh, shStep};
import package::splats::coded_sh::decodeShRow;
import package::splats::opacity::opacityIn;
import package::splats::stored::{ShRow, storedCenters, storedSh, storedShapes};
import super::table::{largestOf, tableColors, tablePlaces, tableRotations, tableSh, tableSizes, times};

struct Gathering {
  fileFromStored: mat4x4f,
  // What that does to a shape: w, x, y, z, and the logarithm of its scale.
  rotation: vec4f,
  page: Page,
  logSize: f32,
  // The table's row for the first splat of this node.
  firstRow: u32,
}

struct ShSource {
  // How many rows `codedSh` has, or 0 where `storedSh` is to be read.
  codedRows: u32,
  quadsPerRow: u32,
  hasPalette: u32,
  // The threads take the palette's rows, and not the page's splats.
  isPalette: u32,
}

struct Survey {
  center: vec3f,
  reach: f32,
  count: u32,
  sampleStride: u32,
}

struct Findings {
  // Of `ordered` coordinates: the greatest three, then the complements of the least.
  extremes: array<atomic<u32>, 6>,
  moved: atomic<u32>,
}

@group(0) @binding(6) var<uniform> gathering: Gathering;
@group(0) @binding(7) var<uniform> shSource: ShSource;
@group(0) @binding(8) var<uniform> survey: Survey;
// Each word of the node's mask of present splats, and how many those before it hold.
@group(0) @binding(9) var<storage, read> presence: array<vec2u>;
@group(0) @binding(10) var<storage, read_write> findings: Findings;
// A position, then log scales.
@group(0) @binding(11) var<storage, read_write> samples: array<vec4f>;

const ABSENT = 0xffffffffu;

fn tableRowOf(i: u32) -> u32 {
  let index = gathering.page.firstBit + i;
  let word = presence[index / 32u];
  let row = gathering.firstRow + word.y + countOneBits(word.x & (bitOf(index) - 1u));
  return select(ABSENT, row, (word.x & bitOf(index)) != 0u);
}

@compute @workgroup_size(THREADS)
fn gatherSplats(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i >= gathering.page.count || tableRowOf(i) == ABSENT {
    return;
  }
  let center = storedCenters[i];
  let first = storedShapes[5u * i];
  let last = storedShapes[5u * i + 4u];
  var q = normalize(vec4f(unpack2x16snorm(first), unpack2x16snorm(storedShapes[5u * i + 1u])));
  var logScales = LOG_SCALE_RANGE * vec3f(unpack2x16snorm(center.w).x, unpack2x16snorm(storedShapes[5u * i + 2u]));
  // With its file's own axes, a rotation that was quantised before rounds to the same numbers again.
  for (var turn = 0u; turn < axisTurnsIn(first); turn++) {
    q = times(q, vec4f(0.5, -0.5, -0.5, -0.5));
    logScales = logScales.zxy;
  }
  let row = tableRowOf(i);
  tablePlaces[row] = vec4f((gathering.fileFromStored * vec4f(bitcast<vec3f>(center.xyz), 1.0)).xyz, opacityIn(center.w));
  tableSizes[row] = vec4f(logScales + gathering.logSize, 0.0);
  tableRotations[row] = times(gathering.rotation, q);
  tableColors[row] = vec4f((colorIn(storedShapes[5u * i + 3u], last) - 0.5) / f32(SH_DC), f32(last >> 16u));
}

@compute @workgroup_size(THREADS)
fn gatherSh(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i >= gathering.page.count {
    return;
  }
  var storedRow = i;
  var row = i;
  if shSource.isPalette == 0u {
    storedRow = select(i, storedShapes[5u * i + 4u] >> 16u, shSource.hasPalette != 0u);
    row = tableRowOf(i);
  }
  if row == ABSENT {
    return;
  }
  var halves: ShRow;
  if shSource.codedRows > 0u {
    halves = decodeShRow(storedRow, shSource.codedRows, shStep.degree);
  } else {
    for (var quad = 0u; quad < shSource.quadsPerRow; quad++) {
      halves[quad] = storedSh[storedRow * shSource.quadsPerRow + quad];
    }
  }
  var before: ShValues;
  for (var word = 0u; word < 24u; word++) {
    let pair = unpack2x16float(halves[word / 4u][word % 4u]);
    before[2u * word] = pair.x;
    before[2u * word + 1u] = pair.y;
  }
  var after = mappedSh(&before);
  for (var at = 0u; at < 2u * shStep.wordsPerRow; at += 4u) {
    let words = vec2u(pack2x16float(vec2f(after[at], after[at + 1u])), pack2x16float(vec2f(after[at + 2u], after[at + 3u])));
    tableSh[row * (shStep.wordsPerRow / 2u) + at / 4u] = words;
  }
}

// Bits that order as the floats do.
fn ordered(value: f32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn raise(extreme: u32, key: u32) {
  // Most splats lie within what others have found, and need not wait for their turn.
  if key > atomicLoad(&findings.extremes[extreme]) {
    atomicMax(&findings.extremes[extreme], key);
  }
}

// Pulls in the splats beyond the reach, if there is one, and finds the box and a sample.
@compute @workgroup_size(THREADS)
fn measure(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i >= survey.count {
    return;
  }
  var place = tablePlaces[i];
  let away = largestOf(abs(place.xyz - survey.center));
  if survey.reach > 0.0 && away > survey.reach {
    place = vec4f(survey.center + (place.xyz - survey.center) / away * survey.reach, place.w);
    tablePlaces[i] = place;
    tableSizes[i] += vec4f(vec3f(log(survey.reach) - log(away)), 0.0);
    atomicAdd(&findings.moved, 1u);
  }
  for (var axis = 0u; axis < 3u; axis++) {
    raise(axis, ordered(place[axis]));
    raise(3u + axis, ~ordered(place[axis]));
  }
  if i % survey.sampleStride == 0u {
    samples[2u * (i / survey.sampleStride)] = place;
    samples[2u * (i / survey.sampleStride) + 1u] = tableSizes[i];
  }
}
