/** The vertices of a mesh around which the triangles do not make one closed fan of three or more, all wound alike. */
export function faultyVertices(indices: Uint32Array, vertexCount: number): number[] {
  const starts = new Uint32Array(vertexCount + 1);
  for (let i = 0; i < indices.length; i++) starts[indices[i]]++;
  for (let vertex = 1; vertex <= vertexCount; vertex++) starts[vertex] += starts[vertex - 1];
  const corners = new Uint32Array(indices.length);
  for (let i = 0; i < indices.length; i++) corners[--starts[indices[i]]] = i;
  const turned = (corner: number, by: number): number => indices[corner - (corner % 3) + ((corner + by) % 3)];

  const faulty: number[] = [];
  const nextInFan = new Int32Array(vertexCount).fill(-1);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const [first, end] = [starts[vertex], starts[vertex + 1]];
    if (first === end) continue;
    for (let i = first; i < end; i++) nextInFan[turned(corners[i], 1)] = turned(corners[i], 2);
    const start = turned(corners[first], 1);
    let [at, steps] = [nextInFan[start], 1];
    for (; at !== start && at >= 0 && steps < end - first; steps++) at = nextInFan[at];
    if (at !== start || steps !== end - first || steps < 3) faulty.push(vertex);
    for (let i = first; i < end; i++) nextInFan[turned(corners[i], 1)] = -1;
  }
  return faulty;
}
