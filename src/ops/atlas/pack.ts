/**
 * Packs charts into a square by their outlines. The largest goes first, and each takes the highest free place of a strip, so
 * that small ones fill the gaps. The scale is then corrected until the strip is about as long as it is wide.
 */
import type { Charts } from '../../geometry/looks/charts.ts';
import { footprintsOf, straighten, turned, type Footprint, type Outline } from './outline.ts';

/** In texels, around each chart. */
const MARGIN = 2;
/** The strip's width in cells, unless that would make a cell smaller than a texel. */
const CELLS = 384;
/** The share of the strip that charts and their margins are first expected to fill. */
const EXPECTED_FILL = 0.75;
const MAX_TRIES = 4;
/** The strip is stretched into a square by at most this factor. Beyond it, the rest of the square stays empty. */
const MAX_STRETCH = 1.12;
/** A strip that needs less stretch than this ends the tries. */
const GOOD_STRETCH = 1.07;
/** After this many charts, one that is nearly as large as those before it does not try the rows that they found full. */
const THOROUGH_CHARTS = 64;

/** A grid that is open at the bottom. For each cell, it knows where the next free and the next taken one of its row are. */
class Strip {
  readonly width: number;
  readonly #rows: { nextFree: Uint16Array; nextTaken: Uint16Array }[] = [];
  /** The longest free run of each row. */
  readonly #gaps: number[] = [];

  constructor(width: number) {
    this.width = width;
  }

  get height(): number {
    return this.#rows.length;
  }

  /** The first place from row `first` up to `end` where a footprint fits, as y * width + x, or -1. */
  find({ width, runs }: Footprint, first: number, end: number): number {
    const rows = this.#rows;
    // The run that was in the way last is likely to be so again.
    let run = 0;
    for (let y = first; y < end && width <= this.width; y++) {
      if (y + runs[0] < rows.length && this.#gaps[y + runs[0]] < runs[2] - runs[1]) continue;
      for (let x = 0, passed = 0; x + width <= this.width;) {
        const row = y + runs[run] < rows.length ? rows[y + runs[run]] : undefined;
        const taken = row ? row.nextTaken[x + runs[run + 1]] : this.width;
        if (taken < x + runs[run + 2]) {
          x = row!.nextFree[taken] - runs[run + 1];
          passed = 0;
          continue;
        }
        passed += 3;
        if (passed === runs.length) return y * this.width + x;
        run = run + 3 === runs.length ? 0 : run + 3;
      }
    }
    return -1;
  }

  take({ height, runs }: Footprint, x: number, y: number): void {
    const { width } = this;
    while (this.#rows.length < y + height) {
      const nextFree = new Uint16Array(width);
      for (let cell = 0; cell < width; cell++) nextFree[cell] = cell;
      this.#rows.push({ nextFree, nextTaken: new Uint16Array(width).fill(width) });
      this.#gaps.push(width);
    }
    for (let run = 0; run < runs.length; run += 3) {
      const { nextFree, nextTaken } = this.#rows[y + runs[run]];
      const first = x + runs[run + 1];
      const end = x + runs[run + 2];
      const free = end < width ? nextFree[end] : width;
      for (let cell = first; cell < end; cell++) nextTaken[cell] = cell;
      for (let cell = first - 1; cell >= 0 && nextTaken[cell] > first; cell--) nextTaken[cell] = first;
      for (let cell = end - 1; cell >= 0 && nextTaken[cell] === cell; cell--) nextFree[cell] = free;
      let gap = 0;
      for (let cell = nextFree[0]; cell < width; cell = nextTaken[cell] < width ? nextFree[nextTaken[cell]] : width)
        gap = Math.max(gap, nextTaken[cell] - cell);
      this.#gaps[y + runs[run]] = gap;
    }
  }
}

interface Place {
  readonly x: number;
  readonly y: number;
  readonly turns: number;
  readonly footprint: Footprint;
}

interface Layout {
  /** Cells to a unit of the charts. */
  readonly scale: number;
  /** By chart. */
  readonly places: readonly Place[];
  readonly width: number;
  readonly height: number;
}

/** Of its four turns, the one whose middle lies highest. */
function bestPlace(strip: Strip, footprints: readonly Footprint[], firstRow: number): Place {
  let best: Place | undefined;
  footprints.forEach((footprint, turns) => {
    const end = best ? best.y + (best.footprint.height - footprint.height) / 2 : strip.height + 1;
    const at = strip.find(footprint, firstRow, end);
    if (at >= 0) best = { x: at % strip.width, y: Math.floor(at / strip.width), turns, footprint };
  });
  return best!;
}

function layOut(
  { charts, flat }: Charts,
  outlines: readonly Outline[],
  cells: number,
  scale: number,
  margin: number,
): Layout {
  const boxArea = ({ width, height }: Outline): number => (scale * width + 2 * margin) * (scale * height + 2 * margin);
  const order = [...charts.keys()].sort((a, b) => boxArea(outlines[b]) - boxArea(outlines[a]));
  const [strip, places] = [new Strip(cells), Array<Place>(charts.length)];
  let [firstRow, areaWhenThorough, width] = [0, Infinity, 0];
  order.forEach((chart, rank) => {
    const area = boxArea(outlines[chart]);
    if (rank < THOROUGH_CHARTS || area < 0.8 * areaWhenThorough) [firstRow, areaWhenThorough] = [0, area];
    const place = bestPlace(strip, footprintsOf(flat, charts[chart], outlines[chart], scale, margin), firstRow);
    strip.take(place.footprint, place.x, place.y);
    places[chart] = place;
    firstRow = Math.max(firstRow, place.y - cells / 8);
    width = Math.max(width, place.x + place.footprint.width);
  });
  return { scale, places, width, height: strip.height };
}

/** The cells that the square's two sides stand for. */
function sidesOf({ width, height }: Layout): [number, number] {
  return [Math.max(width, height / MAX_STRETCH), Math.max(height, width / MAX_STRETCH)];
}

const densityOf = (layout: Layout): number => layout.scale ** 2 / sidesOf(layout)[0] / sidesOf(layout)[1];

/** The scale at which charts with their margins take so many cells. */
function scaleFor(outlines: readonly Outline[], margin: number, cells: number): number {
  // Rounding out to whole cells adds half of one.
  const reach = margin + 0.5;
  const area = outlines.reduce((sum, outline) => sum + outline.area, 0);
  const rims = outlines.reduce((sum, outline) => sum + outline.perimeter * reach, 0);
  const room = cells - outlines.length * (2 * reach) ** 2;
  return (2 * room) / (rims + Math.sqrt(rims ** 2 + 4 * area * room) || 1);
}

/** Texture coordinates from 0 to 1 for the charts' vertices, for a texture of `side` texels. It turns the charts in place. */
export function packCharts(given: Charts, side: number): Float32Array<ArrayBuffer> {
  const { charts, flat } = given;
  const outlines = charts.map((chart) => straighten(flat, chart));
  const margin = MARGIN * Math.min(1, CELLS / side);
  // Charts too many for their margins get a larger grid, and so narrower margins.
  const cells = Math.max(Math.min(side, CELLS), 8 * Math.ceil((Math.sqrt(3 * charts.length) * (2 * margin + 1)) / 8));
  const widest = outlines.reduce((most, { width, height }) => Math.max(most, width, height), 0);
  const largestScale = (cells - 2 * margin - 1e-3) / (widest || 1);

  let best: Layout | undefined;
  for (let tries = 0, room = EXPECTED_FILL * cells ** 2; tries < MAX_TRIES; tries++) {
    const layout = layOut(given, outlines, cells, Math.min(largestScale, scaleFor(outlines, margin, room)), margin);
    if (!best || densityOf(layout) > densityOf(best)) best = layout;
    const excess = layout.height / cells;
    if (Math.max(excess, 1 / excess) < GOOD_STRETCH || (excess < 1 && layout.scale === largestScale)) break;
    room = Math.max(room / excess, cells ** 2 / 2.5);
  }

  const [{ scale, places }, sides] = [best!, sidesOf(best!)];
  const uvs = new Float32Array(flat.length);
  charts.forEach(({ first, end }, chart) => {
    const { x, y, turns, footprint } = places[chart];
    const { matrix: m, offset } = turned(footprint, turns);
    for (let at = 2 * first; at < 2 * end; at += 2) {
      const u = margin + scale * flat[at];
      const v = margin + scale * flat[at + 1];
      uvs[at] = (x + offset[0] + m[0] * u + m[1] * v) / sides[0];
      uvs[at + 1] = (y + offset[1] + m[2] * u + m[3] * v) / sides[1];
    }
  });
  return uvs;
}
