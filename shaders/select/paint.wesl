// Shows the selection and the locks in the viewport's own copy of a page. A splat is written only if its look has changed,
// so a brush costs little more than reading the masks.
import package::splats::opacity::opacityIn;
import package::splats::stored::{storedCenters, storedShapes};
import super::page::{Page, THREADS, bitOf, colorIn, isPresent, packColor, threadIndex, withOpacity};

// In the order of `SELECT_MODES`.
const REPLACE = 0u;
const ADD = 1u;
const SUBTRACT = 2u;

const PLAIN = 0u;
const SELECTED = 1u;
const LOCKED = 2u;

struct Painting {
  // The last is how much of it covers the splat's own colour.
  tint: vec4f,
  page: Page,
  // How `draft` joins `selection`.
  mode: u32,
  // A selected splat's opacity is kept between these.
  opacities: vec2f,
}

@group(0) @binding(0) var<uniform> painting: Painting;
@group(0) @binding(1) var<storage, read> selection: array<u32>;
@group(0) @binding(2) var<storage, read> draft: array<u32>;
@group(0) @binding(3) var<storage, read> locks: array<u32>;
// Two bits a splat: the look that it has now.
@group(0) @binding(4) var<storage, read_write> looks: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> paintedCenters: array<vec4u>;
@group(0) @binding(6) var<storage, read_write> paintedShapes: array<u32>;

fn lookOf(index: u32) -> u32 {
  let word = index / 32u;
  var selected = selection[word] & draft[word];
  if painting.mode == REPLACE {
    selected = draft[word];
  } else if painting.mode == ADD {
    selected = selection[word] | draft[word];
  } else if painting.mode == SUBTRACT {
    selected = selection[word] & ~draft[word];
  }
  return select(select(PLAIN, SELECTED, (selected & bitOf(index)) != 0u), LOCKED, (locks[word] & bitOf(index)) != 0u);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let i = threadIndex(id, thread);
  if i >= painting.page.count {
    return;
  }
  let index = painting.page.firstBit + i;
  let look = lookOf(index);
  let shift = 2u * (index % 16u);
  let change = look ^ ((atomicLoad(&looks[index / 16u]) >> shift) & 3u);
  if change == 0u || !isPresent(storedCenters[i]) {
    return;
  }
  atomicXor(&looks[index / 16u], change << shift);

  var word = storedCenters[i].w;
  var colorWords = vec2u(storedShapes[5u * i + 3u], storedShapes[5u * i + 4u]);
  let color = saturate(colorIn(colorWords.x, colorWords.y));
  if look == SELECTED {
    colorWords = packColor(mix(color, painting.tint.rgb, painting.tint.a), colorWords.y);
    word = withOpacity(word, clamp(opacityIn(word), painting.opacities.x, painting.opacities.y));
  } else if look == LOCKED {
    colorWords = packColor(dot(color, vec3f(0.3, 0.6, 0.1)) * vec3f(0.3, 0.35, 0.45) + vec3f(0.06, 0.08, 0.14), colorWords.y);
  }
  paintedCenters[i].w = word;
  paintedShapes[5u * i + 3u] = colorWords.x;
  paintedShapes[5u * i + 4u] = colorWords.y;
}
