// One bit for each corner of a brick, at x + 4 y + 16 z, so that one thread steps a whole brick at once.
alias Mask = vec2u;

const EMPTY = vec2u(0u);
const FULL = vec2u(0xffffffffu);

fn isEmpty(mask: Mask) -> bool {
  return (mask.x | mask.y) == 0u;
}

fn bitOf(corner: vec3i) -> u32 {
  let within = vec3u(corner & vec3i(3));
  return within.x + 4u * within.y + 16u * within.z;
}

fn cornerOfBit(brick: vec3i, bit: u32) -> vec3i {
  return 4 * brick + vec3i(vec3u(bit, bit >> 2u, bit >> 4u) & vec3u(3u));
}

fn onlyBit(bit: u32) -> Mask {
  return select(vec2u(0u, 1u << (bit & 31u)), vec2u(1u << (bit & 31u), 0u), bit < 32u);
}

fn hasBit(mask: Mask, bit: u32) -> bool {
  return !isEmpty(mask & onlyBit(bit));
}

fn lowestBit(mask: Mask) -> u32 {
  return select(firstTrailingBit(mask.x), 32u + firstTrailingBit(mask.y), mask.x == 0u);
}

fn countBits(mask: Mask) -> u32 {
  return countOneBits(mask.x) + countOneBits(mask.y);
}

fn countBitsBelow(mask: Mask, bit: u32) -> u32 {
  let below = (1u << (bit & 31u)) - 1u;
  return countBits(mask & select(vec2u(0xffffffffu, below), vec2u(below, 0u), bit < 32u));
}

// Each corner takes the bit of the next corner along the axis. `above` is the next brick's mask.
fn fromAbove(own: Mask, above: Mask, axis: u32) -> Mask {
  if axis == 0u {
    return ((own >> vec2u(1u)) & vec2u(0x77777777u)) | ((above << vec2u(3u)) & vec2u(0x88888888u));
  }
  if axis == 1u {
    return ((own >> vec2u(4u)) & vec2u(0x0fff0fffu)) | ((above << vec2u(12u)) & vec2u(0xf000f000u));
  }
  return (own >> vec2u(16u)) | (vec2u(own.y, above.x) << vec2u(16u));
}

// Each corner takes the bit of the previous corner along the axis. `below` is the previous brick's mask.
fn fromBelow(own: Mask, below: Mask, axis: u32) -> Mask {
  if axis == 0u {
    return ((own << vec2u(1u)) & vec2u(0xeeeeeeeeu)) | ((below >> vec2u(3u)) & vec2u(0x11111111u));
  }
  if axis == 1u {
    return ((own << vec2u(4u)) & vec2u(0xfff0fff0u)) | ((below >> vec2u(12u)) & vec2u(0x000f000fu));
  }
  return (own << vec2u(16u)) | (vec2u(below.y, own.x) >> vec2u(16u));
}
