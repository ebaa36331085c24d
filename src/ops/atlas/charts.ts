/**
 * Cuts a surface into charts that a projection lays flat. xatlas's own segmentation takes minutes on the hundreds of
 * thousands of triangles that a remesh has, and this takes time in proportion to them.
 */
import * as bounds from '../../geometry/maths/bounds.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { areaNormals, lengthAt, surfaceArea, vertexNormals } from '../../geometry/meshes/normals.ts';
import { nextCorner } from '../../geometry/meshes/topology.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';

export interface Charts {
  readonly chartOfTriangle: Uint32Array;
  /** The mesh's triangles in their order, with a vertex of their own for each chart that meets it. */
  readonly indices: Uint32Array<ArrayBuffer>;
  readonly meshFromChartVertex: Uint32Array;
  /** x and y per vertex, in the mesh's units. */
  readonly flat: Float32Array<ArrayBuffer>;
}

/** Of the steepest slope that a chart takes in, where the texture is stretched 1.8 times. */
const MIN_COSINE = 0.55;
/** A triangle with two neighbours in the chart may be steeper, which smooths the border and leaves fewer crumbs. */
const MIN_ENCLOSED_COSINE = 0.25;
/** A triangle much smaller than this share of the mean goes by the normals around it, since its own is noise. */
const SLIVER_SHARE = 0.1;
const GRID_SIDE = 1024;
/** In cells: more than the steepest slope climbs across one. */
const LAYER_GAP = 6;
const NONE = 0xffffffff;

/** For each corner, the triangle across the edge that starts there. */
function findNeighbours({ positions, indices }: TriangleMesh): Uint32Array {
  const newest = new Uint32Array(positions.length / 3).fill(NONE);
  const older = indices.map((vertex, corner) => {
    const before = newest[vertex];
    newest[vertex] = corner;
    return before;
  });
  return indices.map((vertex, corner) => {
    let twin = newest[indices[nextCorner(corner)]];
    while (twin !== NONE && indices[nextCorner(twin)] !== vertex) twin = older[twin];
    return twin === NONE ? NONE : Math.floor(twin / 3);
  });
}

function chartingNormals(mesh: TriangleMesh): Float64Array {
  const { indices } = mesh;
  const [normals, smooth] = [areaNormals(mesh), vertexNormals(mesh)];
  const pull = (SLIVER_SHARE * 2 * surfaceArea(mesh)) / indices.length;
  for (let first = 0; first < indices.length; first += 3) {
    for (let i = 0; i < 9; i++)
      normals[first + (i % 3)] += pull * smooth[3 * indices[first + Math.floor(i / 3)] + (i % 3)];
    const length = lengthAt(normals, first);
    for (let axis = 0; axis < 3; axis++)
      normals[first + axis] = length > 0 ? normals[first + axis] / length : Number(axis === 2);
  }
  return normals;
}

/** The depths of the chart being grown, on a grid. It keeps a ramp, such as a screw's thread, from covering itself. */
class Projection {
  /** x, y and depth of the corners last projected, in cells. */
  readonly corners = new Float64Array(9);
  readonly cellSize: number;
  readonly #mesh: TriangleMesh;
  readonly #center: vec3.Vec3;
  readonly #owners = new Uint32Array(GRID_SIDE ** 2).fill(NONE);
  readonly #depths = new Float32Array(GRID_SIDE ** 2);
  readonly #covered: number[] = [];
  #axes: vec3.Vec3[] = [];
  #chart = NONE;

  constructor(mesh: TriangleMesh) {
    const box = bounds.ofPositions(mesh.positions);
    this.#mesh = mesh;
    this.#center = bounds.center(box);
    this.cellSize = vec3.length(bounds.size(box)) / (GRID_SIDE - 2) || 1;
  }

  begin(chart: number, normal: vec3.Vec3): void {
    const right = vec3.normalize(vec3.cross(Math.abs(normal[1]) < 0.9 ? [0, 1, 0] : [0, 0, 1], normal));
    this.#axes = [right, vec3.cross(right, normal), normal].map((axis) => vec3.scale(axis, 1 / this.cellSize));
    this.#chart = chart;
  }

  /** Adds a triangle to the chart, unless it would lie over or under another part of it. */
  claim(triangle: number): boolean {
    this.#project(triangle);
    const covered = this.#cover();
    for (let i = 0; i < covered.length; i += 2) {
      const cell = covered[i];
      if (this.#owners[cell] === this.#chart && Math.abs(this.#depths[cell] - covered[i + 1]) > LAYER_GAP) return false;
    }
    for (let i = 0; i < covered.length; i += 2) {
      this.#owners[covered[i]] = this.#chart;
      this.#depths[covered[i]] = covered[i + 1];
    }
    return true;
  }

  #project(triangle: number): void {
    const { positions, indices } = this.#mesh;
    for (let i = 0; i < 9; i++) {
      const at = 3 * indices[3 * triangle + Math.floor(i / 3)];
      let sum = GRID_SIDE / 2;
      for (let k = 0; k < 3; k++) sum += (positions[at + k] - this.#center[k]) * this.#axes[i % 3][k];
      this.corners[i] = sum;
    }
  }

  /** Cells and depths in turn: of its middle, and of the cells whose centres it covers. */
  #cover(): number[] {
    const [ax, ay, az, bx, by, bz, cx, cy, cz] = this.corners;
    const covered = this.#covered;
    covered.length = 0;
    covered.push(Math.round((ax + bx + cx) / 3) + GRID_SIDE * Math.round((ay + by + cy) / 3), (az + bz + cz) / 3);
    const area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    const [left, right, bottom] = [Math.ceil(Math.min(ax, bx, cx)), Math.max(ax, bx, cx), Math.max(ay, by, cy)];
    for (let y = Math.ceil(Math.min(ay, by, cy)); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const u = ((x - ax) * (cy - ay) - (y - ay) * (cx - ax)) / area;
        const v = ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / area;
        if (u >= 0 && v >= 0 && u + v <= 1) covered.push(x + GRID_SIDE * y, az + u * (bz - az) + v * (cz - az));
      }
    }
    return covered;
  }
}

export function growCharts(mesh: TriangleMesh): Charts {
  const [neighbours, normals, projection] = [findNeighbours(mesh), chartingNormals(mesh), new Projection(mesh)];
  const chartOfTriangle = new Uint32Array(mesh.indices.length / 3).fill(NONE);
  const indices = new Uint32Array(mesh.indices.length);
  const newestCopy = new Int32Array(mesh.positions.length / 3).fill(-1);
  const meshFromChartVertex: number[] = [];
  const flat: number[] = [];

  for (let seed = 0, chart = 0; seed < chartOfTriangle.length; seed++) {
    if (chartOfTriangle[seed] !== NONE) continue;
    const direction = vec3.at(normals, seed);
    const firstVertex = meshFromChartVertex.length;
    projection.begin(chart, direction);
    const queue = [seed];
    for (const triangle of queue) {
      if (chartOfTriangle[triangle] !== NONE) continue;
      let [inside, cosine] = [0, 0];
      for (let i = 0; i < 3; i++) {
        const other = neighbours[3 * triangle + i];
        if (other !== NONE && chartOfTriangle[other] === chart) inside++;
        cosine += normals[3 * triangle + i] * direction[i];
      }
      if (cosine < (inside > 1 ? MIN_ENCLOSED_COSINE : MIN_COSINE) || !projection.claim(triangle)) continue;
      chartOfTriangle[triangle] = chart;
      for (let i = 0, corner = 3 * triangle; i < 3; i++, corner++) {
        const vertex = mesh.indices[corner];
        if (newestCopy[vertex] < firstVertex) {
          newestCopy[vertex] = meshFromChartVertex.push(vertex) - 1;
          flat.push(
            projection.corners[3 * i] * projection.cellSize,
            projection.corners[3 * i + 1] * projection.cellSize,
          );
        }
        indices[corner] = newestCopy[vertex];
        if (neighbours[corner] !== NONE) queue.push(neighbours[corner]);
      }
    }
    chart++;
  }
  return {
    chartOfTriangle,
    indices,
    meshFromChartVertex: Uint32Array.from(meshFromChartVertex),
    flat: Float32Array.from(flat),
  };
}
