/** The root of an element's set, where a root is its own parent. It halves the path on the way. */
export function findRoot(parents: Uint32Array | Int32Array, start: number): number {
  let element = start;
  while (parents[element] !== element) element = parents[element] = parents[parents[element]];
  return element;
}
