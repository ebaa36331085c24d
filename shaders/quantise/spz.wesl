// A stretch of one column of an SPZ. `formats/spz/quantise.ts` is its twin, and describes the bytes.
import constants::SPZ_COLOR_SCALE;
import package::select::page::{THREADS, threadIndex};
import super::table::{largestComponent, quantized, shQuad, tableColors, tablePlaces, tableRotations, tableSizes};

struct Stretch {
  // In the order of the file.
  column: u32,
  bytesPerSplat: u32,
  firstByte: u32,
  byteCount: u32,
  stepsPerUnit: f32,
  quadsPerRow: u32,
}

@group(0) @binding(5) var<uniform> stretch: Stretch;
@group(0) @binding(6) var<storage, read_write> outputWords: array<u32>;

fn rotationWord(own: vec4f) -> u32 {
  let q = own.yxwz * vec4f(1.0, -1.0, -1.0, 1.0);
  let largest = largestComponent(q);
  var word = (largest + 3u) & 3u;
  for (var i = 1u; i <= 4u; i++) {
    let value = sign(q[largest]) * q[i & 3u];
    if (i & 3u) != largest {
      word = (word << 10u) | select(0u, 512u, value < 0.0) | quantized(abs(value) * sqrt(2.0) * 511.0, 511.0);
    }
  }
  return word;
}

fn shByte(splat: u32, index: u32) -> u32 {
  var areBytes = true;
  for (var quad = 0u; quad < stretch.quadsPerRow && areBytes; quad++) {
    let steps = 128.0 * shQuad(splat * stretch.quadsPerRow + quad);
    areBytes = all(abs(steps - round(steps)) < vec4f(1e-4));
  }
  let coarseness = select(select(16.0, 8.0, index < 9u), 1.0, areBytes);
  let value = shQuad(splat * stretch.quadsPerRow + index / 4u)[index % 4u];
  return quantized(coarseness * floor((128.0 * value + 128.0) / coarseness + 0.5), 255.0);
}

fn byteOf(splat: u32, index: u32) -> u32 {
  switch stretch.column {
    case 0u: {
      return bitcast<u32>(i32(round(tablePlaces[splat][index / 3u] * stretch.stepsPerUnit))) >> (8u * (index % 3u));
    }
    case 1u: {
      return quantized(255.0 * tablePlaces[splat].w, 255.0);
    }
    case 2u: {
      return quantized(255.0 * f32(SPZ_COLOR_SCALE) * tableColors[splat][index] + 127.5, 255.0);
    }
    case 3u: {
      return quantized(16.0 * tableSizes[splat][index] + 160.0, 255.0);
    }
    case 4u: {
      return rotationWord(tableRotations[splat]) >> (8u * index);
    }
    default: {
      return shByte(splat, index);
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if 4u * i >= stretch.byteCount {
    return;
  }
  var word = 0u;
  for (var byte = 0u; byte < 4u && 4u * i + byte < stretch.byteCount; byte++) {
    let at = stretch.firstByte + 4u * i + byte;
    word |= (byteOf(at / stretch.bytesPerSplat, at % stretch.bytesPerSplat) & 255u) << (8u * byte);
  }
  outputWords[i] = word;
}
