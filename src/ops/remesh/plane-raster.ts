import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

/** A connected area of the plane that walls enclose. */
export interface Opening {
  readonly label: number;
  /** The share of its outline that lies beside open edges. */
  readonly openShare: number;
  /** The side of a square of its area. */
  readonly width: number;
  /** Points spread over it. */
  readonly samples: readonly Vec3[];
}

/** Along the model's longest side. What is left between a cap and a wall is then well within the cracks that the grid closes. */
const PIXELS = 640;
const MARGIN = 4;
const [FREE, WALL, OPEN_WALL, OUTSIDE] = [0, 1, 2, 3];
const SAMPLES = 12;
/** Smaller openings are closed as cracks are. */
const LEAST_PIXELS = 16;

/** A picture of a plane through a model, into which its walls are drawn. */
export class PlaneRaster {
  readonly #corner: Vec3;
  /** A pixel's steps along a row and along a column. */
  readonly #steps: readonly [Vec3, Vec3];
  readonly #width: number;
  /** One of the four kinds, or the label of an opening. */
  readonly #pixels: Int32Array;

  constructor(point: Vec3, normal: Vec3, box: bounds.Bounds) {
    const pixel = bounds.longestSide(box) / PIXELS;
    const axes = vec3.squareTo(normal);
    const spans = axes.map((axis) =>
      bounds.corners(box).map((corner) => vec3.dot(axis, vec3.subtract(corner, point)) / pixel),
    );
    const [left, top] = spans.map((span) => Math.min(...span) - MARGIN - 0.5);
    const [width, height] = spans.map((span) => Math.ceil(Math.max(...span) - Math.min(...span)) + 2 * MARGIN + 1);
    this.#steps = [vec3.scale(axes[0], pixel), vec3.scale(axes[1], pixel)];
    this.#corner = vec3.add(point, vec3.add(vec3.scale(this.#steps[0], left), vec3.scale(this.#steps[1], top)));
    this.#width = width;
    this.#pixels = new Int32Array(width * height);
  }

  /** It is two pixels wide, which closes the cracks between walls. */
  drawWall(ends: readonly [Vec3, Vec3], isOpen: boolean): void {
    const [[x0, y0], [x1, y1]] = ends.map((end) =>
      this.#steps.map((step) => vec3.dot(step, vec3.subtract(end, this.#corner)) / vec3.dot(step, step)),
    );
    const steps = Math.ceil(2 * Math.hypot(x1 - x0, y1 - y0)) + 1;
    for (let step = 0; step <= steps; step++) {
      const [x, y] = [x0 + ((x1 - x0) * step) / steps, y0 + ((y1 - y0) * step) / steps];
      const at = Math.floor(y - 0.5) * this.#width + Math.floor(x - 0.5);
      for (const offset of [0, 1, this.#width, this.#width + 1])
        this.#pixels[at + offset] = Math.max(this.#pixels[at + offset], isOpen ? OPEN_WALL : WALL);
    }
  }

  /** Call it once, when all walls are drawn. */
  openings(): Opening[] {
    const pixels = this.#pixels;
    const queue = new Int32Array(pixels.length);
    const moves = [1, -1, this.#width, -this.#width];
    const openings: Opening[] = [];
    // The first pixel is outside, and the margin joins all that is.
    for (let start = 0, label = OUTSIDE; start < pixels.length; start++) {
      if (pixels[start] !== FREE) continue;
      let [area, walls, openWalls] = [1, 0, 0];
      pixels[(queue[0] = start)] = label;
      for (let done = 0; done < area; done++) {
        for (let move = 0; move < 4; move++) {
          const next = queue[done] + moves[move];
          if (next < 0 || next >= pixels.length) continue;
          if (pixels[next] === FREE) pixels[(queue[area++] = next)] = label;
          else if (pixels[next] === WALL) walls++;
          else if (pixels[next] === OPEN_WALL) openWalls++;
        }
      }
      if (label !== OUTSIDE && area >= LEAST_PIXELS) {
        const samples = Array.from({ length: SAMPLES }, (_, i) => queue[Math.floor(((i + 0.5) / SAMPLES) * area)]).map(
          (at) => this.#pointAt((at % this.#width) + 0.5, Math.floor(at / this.#width) + 0.5),
        );
        openings.push({
          label,
          openShare: openWalls / (walls + openWalls),
          width: Math.sqrt(area) * vec3.length(this.#steps[0]),
          samples,
        });
      }
      label++;
    }
    return openings;
  }

  /** Three corners for each triangle of rectangles that cover these openings. Equal runs of pixels in neighbouring rows are one. */
  triangles(openings: readonly Opening[]): Vec3[] {
    const [pixels, width] = [this.#pixels, this.#width];
    const labels = new Set(openings.map(({ label }) => label));
    const corners: Vec3[] = [];
    let topOfRun = new Map<number, number>();
    for (let y = 0; y < pixels.length / width; y++) {
      const runs = new Map<number, number>();
      for (let left = 0, right = 1; right < width; right++) {
        if (pixels[y * width + right] === pixels[y * width + left]) continue;
        if (labels.has(pixels[y * width + left]))
          runs.set(left * width + right, topOfRun.get(left * width + right) ?? y);
        left = right;
      }
      for (const [run, top] of topOfRun) {
        if (runs.has(run)) continue;
        const [left, right] = [Math.floor(run / width), run % width];
        const [a, b, c, d] = [
          this.#pointAt(left, top),
          this.#pointAt(right, top),
          this.#pointAt(right, y),
          this.#pointAt(left, y),
        ];
        corners.push(a, b, c, a, c, d);
      }
      topOfRun = runs;
    }
    return corners;
  }

  #pointAt(x: number, y: number): Vec3 {
    return vec3.add(this.#corner, vec3.add(vec3.scale(this.#steps[0], x), vec3.scale(this.#steps[1], y)));
  }
}
