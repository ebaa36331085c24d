/**
 * A remesh lists the two triangles of each quad together. This gives four vertices for each two triangles, starting at an end of the edge that they share, so that
 * a reader's fan cuts the quad as before. Throws if the triangles do not come in such pairs.
 */
export function pairTriangles(indices: Uint32Array): Uint32Array<ArrayBuffer> {
  const quads = new Uint32Array(Math.ceil(indices.length / 6) * 4);
  const at = (triangle: number, corner: number): number => indices[triangle + (corner % 3)];
  for (let first = 0, out = 0; first < indices.length; first += 6) {
    let turns = 0;
    const meet = (own: number, other: number): boolean =>
      at(first, own) === at(first + 3, other) && at(first, own + 2) === at(first + 3, other + 1);
    while (turns < 9 && !meet(turns, Math.floor(turns / 3))) turns++;
    if (turns === 9) throw new RangeError('its triangles do not pair into quads');
    for (let corner = 0; corner < 3; corner++) quads[out++] = at(first, turns + corner);
    quads[out++] = at(first + 3, Math.floor(turns / 3) + 2);
  }
  return quads;
}
