// `firstTrailingBit`, but 32 for zero. Chrome turns that builtin into some twenty instructions, and this into three.
fn lowestBit(bits: u32) -> u32 {
  return countOneBits((bits - 1u) & ~bits);
}
