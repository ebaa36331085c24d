/** A chart's shape, as the packer sees it. */
import type { Chart } from '../../geometry/looks/charts.ts';

export interface Outline {
  readonly width: number;
  readonly height: number;
  readonly area: number;
  readonly perimeter: number;
}

/** Some cells of a grid. Each run is its row, its first cell and its end, and the longest comes first. */
export interface Footprint {
  readonly width: number;
  readonly height: number;
  readonly runs: Int32Array;
}

/** Andrew's monotone chain. */
function hullOf(flat: Float32Array, vertices: number[]): number[] {
  vertices.sort((a, b) => flat[2 * a] - flat[2 * b] || flat[2 * a + 1] - flat[2 * b + 1]);
  const turn = (a: number, b: number, c: number): number =>
    (flat[2 * b] - flat[2 * a]) * (flat[2 * c + 1] - flat[2 * a + 1]) -
    (flat[2 * b + 1] - flat[2 * a + 1]) * (flat[2 * c] - flat[2 * a]);
  return [vertices, vertices.toReversed()].flatMap((sorted) => {
    const chain: number[] = [];
    for (const vertex of sorted) {
      while (chain.length > 1 && turn(chain[chain.length - 2], chain[chain.length - 1], vertex) <= 0) chain.pop();
      chain.push(vertex);
    }
    return chain;
  });
}

/** The area of the box around some vertices that has a side along the unit vector (x, y). */
function boxArea(flat: Float32Array, vertices: readonly number[], x: number, y: number): number {
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const vertex of vertices) {
    const along = x * flat[2 * vertex] + y * flat[2 * vertex + 1];
    const across = x * flat[2 * vertex + 1] - y * flat[2 * vertex];
    left = Math.min(left, along);
    right = Math.max(right, along);
    top = Math.min(top, across);
    bottom = Math.max(bottom, across);
  }
  return (right - left) * (bottom - top);
}

/** Turns a chart to lie square in its smallest box, and moves that box's corner to the origin. */
export function straighten(flat: Float32Array, { first, end, border }: Chart): Outline {
  const hull = hullOf(
    flat,
    border.filter((_, at) => at % 2 === 0),
  );
  let [x, y, least] = [1, 0, Infinity];
  for (let i = 1; i < hull.length; i++) {
    const dx = flat[2 * hull[i]] - flat[2 * hull[i - 1]];
    const dy = flat[2 * hull[i] + 1] - flat[2 * hull[i - 1] + 1];
    const length = Math.hypot(dx, dy);
    const area = length > 0 ? boxArea(flat, hull, dx / length, dy / length) : Infinity;
    if (area < least) [x, y, least] = [dx / length, dy / length, area];
  }
  let [left, top, width, height] = [Infinity, Infinity, 0, 0];
  for (let at = 2 * first; at < 2 * end; at += 2) {
    const along = x * flat[at] + y * flat[at + 1];
    flat[at + 1] = x * flat[at + 1] - y * flat[at];
    flat[at] = along;
    left = Math.min(left, flat[at]);
    top = Math.min(top, flat[at + 1]);
  }
  for (let at = 2 * first; at < 2 * end; at += 2) {
    width = Math.max(width, (flat[at] -= left));
    height = Math.max(height, (flat[at + 1] -= top));
  }
  let [area, perimeter] = [0, 0];
  for (let at = 0; at < border.length; at += 2) {
    const a = 2 * border[at];
    const b = 2 * border[at + 1];
    area += (flat[a] * flat[b + 1] - flat[a + 1] * flat[b]) / 2;
    perimeter += Math.sqrt((flat[a] - flat[b]) ** 2 + (flat[a + 1] - flat[b + 1]) ** 2);
  }
  return { width, height, area: Math.abs(area), perimeter };
}

/** By rows, 1 for each cell that is inside a chart or within `margin` of its border. The chart starts at (margin, margin). */
function maskOf(
  flat: Float32Array,
  { border }: Chart,
  scale: number,
  margin: number,
  width: number,
  height: number,
): Uint8Array {
  const [mask, windings] = [new Uint8Array(width * height), new Int8Array(width * height)];
  for (let at = 0; at < border.length; at += 2) {
    const x = margin + scale * flat[2 * border[at]];
    const y = margin + scale * flat[2 * border[at] + 1];
    const endY = margin + scale * flat[2 * border[at + 1] + 1];
    const run = margin + scale * flat[2 * border[at + 1]] - x;
    const top = Math.min(y, endY);
    const bottom = Math.max(y, endY);
    const isLevel = bottom - top < 1e-9;
    for (let row = Math.max(0, Math.floor(top - margin)); row < Math.min(height, bottom + margin); row++) {
      // The stretch of the edge that is within the margin of this row.
      const from = isLevel ? x : x + (run * (Math.max(top, row - margin) - y)) / (endY - y);
      const to = isLevel ? x + run : x + (run * (Math.min(bottom, row + 1 + margin) - y)) / (endY - y);
      const last = Math.min(width, Math.max(from, to) + margin);
      for (let cell = Math.max(0, Math.floor(Math.min(from, to) - margin)); cell < last; cell++)
        mask[row * width + cell] = 1;
      if (top <= row + 0.5 && row + 0.5 < bottom)
        windings[row * width + Math.floor(x + (run * (row + 0.5 - y)) / (endY - y))] += endY > y ? 1 : -1;
    }
  }
  for (let row = 0; row < height; row++) {
    for (let cell = row * width, winding = 0; cell < (row + 1) * width; cell++) {
      winding += windings[cell];
      if (winding !== 0) mask[cell] = 1;
    }
  }
  return mask;
}

/** The cell at (x, y) is the mask's at `start + x * stepX + y * stepY`. */
function runsOf(
  mask: Uint8Array,
  width: number,
  height: number,
  start: number,
  stepX: number,
  stepY: number,
): Footprint {
  const runs: number[] = [];
  let longest = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = start + y * stepY; x < width; x++, at += stepX) {
      if (mask[at] === 0) continue;
      const first = x;
      for (; x < width && mask[at] !== 0; x++) at += stepX;
      runs.push(y, first, x);
      if (x - first > runs[longest + 2] - runs[longest + 1]) longest = runs.length - 3;
    }
  }
  return { width, height, runs: Int32Array.from([...runs.slice(longest), ...runs.slice(0, longest)]) };
}

/** The cells that a straightened chart takes at `scale` cells to its unit, after each number of quarter turns. See `turned`. */
export function footprintsOf(
  flat: Float32Array,
  chart: Chart,
  outline: Outline,
  scale: number,
  margin: number,
): Footprint[] {
  const [width, height] = [outline.width, outline.height].map((size) => Math.ceil(scale * size + 2 * margin));
  const mask = maskOf(flat, chart, scale, margin, width, height);
  return [
    runsOf(mask, width, height, 0, 1, width),
    runsOf(mask, height, width, (height - 1) * width, -width, 1),
    runsOf(mask, width, height, height * width - 1, -1, -width),
    runsOf(mask, height, width, width - 1, width, -1),
  ];
}

/** Where the point (x, y) of the unturned footprint lies in the one with so many turns. It is `offset + matrix * (x, y)`, by rows. */
export function turned({ width, height }: Footprint, turns: number): { matrix: number[]; offset: number[] } {
  return [
    { matrix: [1, 0, 0, 1], offset: [0, 0] },
    { matrix: [0, -1, 1, 0], offset: [width, 0] },
    { matrix: [-1, 0, 0, -1], offset: [width, height] },
    { matrix: [0, 1, -1, 0], offset: [0, height] },
  ][turns];
}
