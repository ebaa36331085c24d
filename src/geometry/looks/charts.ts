/** Cuts a surface into charts that a projection lays flat, in time proportional to its triangles. */
import { gather } from '../maths/arrays.ts';
import * as bounds from '../maths/bounds.ts';
import * as vec3 from '../maths/vec3.ts';
import type { TriangleMesh } from '../meshes/mesh.ts';
import { lengthAt, setAreaNormal, vertexNormals } from '../meshes/normals.ts';
import { nextCorner } from '../meshes/topology.ts';

export interface Chart {
  /** Its range of the vertices. */
  readonly first: number;
  readonly end: number;
  /** The two vertices of each edge of its border, as its triangles run along it. */
  readonly border: readonly number[];
}

export interface Charts {
  readonly charts: readonly Chart[];
  /** The mesh's triangles in their order, with a vertex of their own for each chart that meets it. */
  readonly indices: Uint32Array<ArrayBuffer>;
  readonly positions: Float32Array<ArrayBuffer>;
  /** They are smooth across seams, except at a crease. */
  readonly normals: Float32Array<ArrayBuffer>;
  /** x and y per vertex, in one unit for all the charts. */
  readonly flat: Float32Array<ArrayBuffer>;
}

/** A part of a mesh, or all of it. */
export interface Region {
  readonly mesh: TriangleMesh;
  /** The whole mesh's normals, at the region's vertices. */
  readonly smooth: Float32Array<ArrayBuffer>;
  /** Of the whole mesh, and of one of its triangles. */
  readonly box: bounds.Bounds;
  readonly meanArea: number;
}

/** A seam whose side turns further than this cosine from the smooth normal is a crease, and stays sharp. */
const CREASE_COSINE = 0.9;
/** Of the steepest slope that a chart takes in, where the texture is stretched 1.8 times. */
const MIN_COSINE = 0.55;
/** A triangle with two neighbours in the chart may be steeper, which smooths the border and leaves fewer crumbs. */
const MIN_ENCLOSED_COSINE = 0.25;
/** A triangle much smaller than this share of the mean goes by the normals around it, since its own is noise. */
const SLIVER_SHARE = 0.1;
const GRID_SIDE = 1024;
/** In cells: more than the steepest slope climbs across one. */
const LAYER_GAP = 6;
const NONE = -1;

/** For each corner, the triangle across the edge that starts there. */
function findNeighbours({ positions, indices }: TriangleMesh): Int32Array {
  const newest = new Int32Array(positions.length / 3).fill(NONE);
  const [older, ends] = [new Int32Array(indices.length), new Int32Array(indices.length)];
  for (let corner = 0; corner < indices.length; corner++) {
    older[corner] = newest[indices[corner]];
    newest[indices[corner]] = corner;
    ends[corner] = indices[nextCorner(corner)];
  }
  const neighbours = new Int32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    let twin = newest[ends[corner]];
    while (twin !== NONE && ends[twin] !== indices[corner]) twin = older[twin];
    neighbours[corner] = twin === NONE ? NONE : (twin / 3) | 0;
  }
  return neighbours;
}

function chartingNormals({ mesh, smooth, meanArea }: Region): Float32Array {
  const { indices } = mesh;
  const [normals, normal] = [new Float32Array(indices.length), new Float64Array(3)];
  const pull = (SLIVER_SHARE * 2 * meanArea) / 3;
  for (let first = 0; first < indices.length; first += 3) {
    setAreaNormal(normal, mesh, first);
    for (let corner = first; corner < first + 3; corner++)
      for (let axis = 0; axis < 3; axis++) normal[axis] += pull * smooth[3 * indices[corner] + axis];
    const length = lengthAt(normal, 0);
    for (let axis = 0; axis < 3; axis++)
      normals[first + axis] = length > 0 ? normal[axis] / length : Number(axis === 2);
  }
  return normals;
}

/** The depths of the chart being grown, on a grid. It keeps a ramp, such as a screw's thread, from covering itself. */
class Projection {
  /** x, y and depth of the corners last projected, in cells. */
  readonly corners = new Float64Array(9);
  readonly #mesh: TriangleMesh;
  readonly #center: vec3.Vec3;
  readonly #cellSize: number;
  /** Each cell's chart plus one. */
  readonly #owners = new Int32Array(GRID_SIDE ** 2);
  readonly #depths = new Float32Array(GRID_SIDE ** 2);
  /** The cells of the triangle last projected, and its depths there. */
  readonly #covered = new Int32Array(GRID_SIDE ** 2);
  readonly #coveredDepths = new Float32Array(GRID_SIDE ** 2);
  /** A row for each of x, y and depth, which ends in its offset. */
  readonly #axes = new Float64Array(12);
  #owner = 0;

  constructor({ mesh, box }: Region) {
    this.#mesh = mesh;
    this.#center = bounds.center(box);
    this.#cellSize = vec3.length(bounds.size(box)) / (GRID_SIDE - 2) || 1;
  }

  begin(normal: vec3.Vec3): void {
    const right = vec3.normalize(vec3.cross(Math.abs(normal[1]) < 0.9 ? [0, 1, 0] : [0, 0, 1], normal));
    const axes = [right, vec3.cross(right, normal), normal].map((axis) => vec3.scale(axis, 1 / this.#cellSize));
    this.#axes.set(axes.flatMap((axis) => [...axis, GRID_SIDE / 2 - vec3.dot(axis, this.#center)]));
    this.#owner++;
  }

  /** Adds a triangle to the chart, unless it would lie over or under another part of it. */
  claim(triangle: number): boolean {
    this.#project(triangle);
    const count = this.#cover();
    for (let i = 0; i < count; i++) {
      const cell = this.#covered[i];
      if (this.#owners[cell] === this.#owner && Math.abs(this.#depths[cell] - this.#coveredDepths[i]) > LAYER_GAP)
        return false;
    }
    for (let i = 0; i < count; i++) {
      this.#owners[this.#covered[i]] = this.#owner;
      this.#depths[this.#covered[i]] = this.#coveredDepths[i];
    }
    return true;
  }

  #project(triangle: number): void {
    const { positions: p, indices } = this.#mesh;
    const m = this.#axes;
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * indices[3 * triangle + corner];
      for (let row = 0; row < 12; row += 4)
        this.corners[3 * corner + (row >> 2)] =
          m[row] * p[at] + m[row + 1] * p[at + 1] + m[row + 2] * p[at + 2] + m[row + 3];
    }
  }

  /** Lists the cell of its middle and those whose centres it covers, and returns their number. */
  #cover(): number {
    const c = this.corners;
    this.#covered[0] = Math.round((c[0] + c[3] + c[6]) / 3) + GRID_SIDE * Math.round((c[1] + c[4] + c[7]) / 3);
    this.#coveredDepths[0] = (c[2] + c[5] + c[8]) / 3;
    const perArea = 1 / ((c[3] - c[0]) * (c[7] - c[1]) - (c[4] - c[1]) * (c[6] - c[0]));
    const left = Math.ceil(Math.min(c[0], c[3], c[6]));
    const right = Math.max(c[0], c[3], c[6]);
    const bottom = Math.max(c[1], c[4], c[7]);
    let count = 1;
    for (let y = Math.ceil(Math.min(c[1], c[4], c[7])); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const u = ((x - c[0]) * (c[7] - c[1]) - (y - c[1]) * (c[6] - c[0])) * perArea;
        const v = ((c[3] - c[0]) * (y - c[1]) - (c[4] - c[1]) * (x - c[0])) * perArea;
        if (!(u >= 0 && v >= 0 && u + v <= 1)) continue;
        this.#covered[count] = x + GRID_SIDE * y;
        this.#coveredDepths[count++] = c[2] + u * (c[5] - c[2]) + v * (c[8] - c[2]);
      }
    }
    return count;
  }
}

function keepCreases(cut: TriangleMesh, normals: Float32Array): void {
  const sided = vertexNormals(cut);
  for (let at = 0; at < normals.length; at += 3) {
    const cosine = sided[at] * normals[at] + sided[at + 1] * normals[at + 1] + sided[at + 2] * normals[at + 2];
    if (cosine < CREASE_COSINE) normals.set(sided.subarray(at, at + 3), at);
  }
}

export function growCharts(region: Region): Charts {
  const { mesh, smooth } = region;
  const [neighbours, normals, projection] = [findNeighbours(mesh), chartingNormals(region), new Projection(region)];
  const cornerCount = mesh.indices.length;
  const chartOfTriangle = new Int32Array(cornerCount / 3).fill(NONE);
  const newestCopy = new Int32Array(mesh.positions.length / 3).fill(NONE);
  const [indices, meshFromChartVertex] = [new Uint32Array(cornerCount), new Uint32Array(cornerCount)];
  const [flat, queue] = [new Float32Array(2 * cornerCount), new Int32Array(cornerCount + 1)];

  /** Its vertices are numbered from `first` on. Returns where they end. */
  function grow(chart: number, seed: number, first: number): number {
    projection.begin(vec3.at(normals, seed));
    let end = first;
    queue[0] = seed;
    for (let head = 0, tail = 1; head < tail; head++) {
      const triangle = queue[head];
      if (chartOfTriangle[triangle] !== NONE) continue;
      let inside = 0;
      let cosine = 0;
      for (let i = 0; i < 3; i++) {
        const other = neighbours[3 * triangle + i];
        if (other !== NONE && chartOfTriangle[other] === chart) inside++;
        cosine += normals[3 * triangle + i] * normals[3 * seed + i];
      }
      if (cosine < (inside > 1 ? MIN_ENCLOSED_COSINE : MIN_COSINE) || !projection.claim(triangle)) continue;
      chartOfTriangle[triangle] = chart;
      for (let i = 0, corner = 3 * triangle; i < 3; i++, corner++) {
        const vertex = mesh.indices[corner];
        if (newestCopy[vertex] < first) {
          meshFromChartVertex[end] = vertex;
          flat[2 * end] = projection.corners[3 * i];
          flat[2 * end + 1] = projection.corners[3 * i + 1];
          newestCopy[vertex] = end++;
        }
        indices[corner] = newestCopy[vertex];
        if (neighbours[corner] !== NONE && chartOfTriangle[neighbours[corner]] === NONE)
          queue[tail++] = neighbours[corner];
      }
    }
    return end;
  }

  const charts: (Chart & { border: number[] })[] = [];
  for (let seed = 0; seed < chartOfTriangle.length; seed++) {
    if (chartOfTriangle[seed] !== NONE) continue;
    const first = charts.at(-1)?.end ?? 0;
    charts.push({ first, end: grow(charts.length, seed, first), border: [] });
  }
  for (let corner = 0; corner < cornerCount; corner++) {
    const chart = chartOfTriangle[(corner / 3) | 0];
    if (neighbours[corner] === NONE || chartOfTriangle[neighbours[corner]] !== chart)
      charts[chart].border.push(indices[corner], indices[nextCorner(corner)]);
  }
  // A closed speck of no thickness can lie in one chart. All its edges then count, or it would have no outline to pack.
  const isClosed = charts.map(({ border }) => border.length === 0);
  for (let corner = 0; corner < cornerCount; corner++) {
    const chart = chartOfTriangle[(corner / 3) | 0];
    if (isClosed[chart]) charts[chart].border.push(indices[corner], indices[nextCorner(corner)]);
  }
  const copied = meshFromChartVertex.subarray(0, charts.at(-1)!.end);
  const cut = { positions: gather(mesh.positions, 3, copied), normals: gather(smooth, 3, copied), indices };
  keepCreases(cut, cut.normals);
  return { ...cut, charts, flat: flat.slice(0, 2 * copied.length) };
}
