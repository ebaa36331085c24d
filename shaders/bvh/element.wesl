// A bottom level keeps its elements in leaf order. Each is its index in the geometry, then x, y, z for each corner.
// The number of corners tells the kinds apart.
const POINT = 1u;
const SEGMENT = 2u;
const TRIANGLE = 3u;

fn elementWords(cornerCount: u32) -> u32 {
  return 1u + 3u * cornerCount;
}
