/** The values and the colours of the maps that show where a print is at risk. */
import { heightRange } from '../maths/bounds.ts';
import * as vec3 from '../maths/vec3.ts';
import type { Vec3 } from '../maths/vec3.ts';
import type { TriangleMesh } from '../meshes/mesh.ts';
import { lengthAt, setAreaNormal } from '../meshes/normals.ts';
import { rampColor } from '../pictures/heat-ramp.ts';
import { inSpans } from '../work/in-spans.ts';
import type { ThinWalls } from './findings.ts';

/** Separate triangles, each with one value at all three of its corners. */
export interface FaceMap {
  readonly positions: Float32Array<ArrayBuffer>;
  readonly values: Float32Array<ArrayBuffer>;
  readonly area: number;
  /** Of the triangles that are beyond the limit. */
  readonly areaAtRisk: number;
  readonly worst: number | undefined;
}

/** The overhang of a face that lies on the printer's bed. */
export const ON_BED = -45;
/** Faces within this share of the height from the lowest point lie on the bed. */
const BED = 1e-3;
/** A chamfer of just the limit passes, however it was rounded. In degrees. */
const SLACK = 0.05;

export const MAP_COLORS = { safe: [0.72, 0.74, 0.78], bed: [0.25, 0.5, 0.95], near: [0.3, 0.75, 0.5] } as const;
const RISK_RAMP: readonly Vec3[] = [
  [0.98, 0.82, 0.2],
  [0.97, 0.5, 0.12],
  [0.86, 0.12, 0.15],
];

export function overhangColor(degrees: number, limit: number): Vec3 {
  if (degrees < ON_BED / 2) return MAP_COLORS.bed;
  return degrees <= limit ? MAP_COLORS.safe : rampColor(RISK_RAMP, (degrees - limit) / (90 - limit));
}

/** Walls up to twice the limit are tinted, to show how much is to spare. */
export const wallColor = (thickness: number, limit: number): Vec3 =>
  thickness < limit
    ? rampColor(RISK_RAMP, 1 - thickness / limit)
    : rampColor([MAP_COLORS.near, MAP_COLORS.safe], thickness / limit - 1);

class MapBuilder {
  area = 0;
  areaAtRisk = 0;
  worst: number | undefined;
  readonly positions: Float32Array<ArrayBuffer>;
  readonly values: Float32Array<ArrayBuffer>;
  #count = 0;

  constructor(count: number) {
    this.positions = new Float32Array(9 * count);
    this.values = new Float32Array(3 * count);
  }

  addFace({ positions, indices }: TriangleMesh, face: number, value: number): void {
    for (let corner = 0; corner < 3; corner++) {
      const from = 3 * indices[3 * face + corner];
      for (let axis = 0; axis < 3; axis++) this.positions[9 * this.#count + 3 * corner + axis] = positions[from + axis];
      this.values[3 * this.#count + corner] = value;
    }
    this.#count++;
  }

  addPiece(corners: readonly Vec3[], value: number): void {
    corners.forEach((corner, i) => this.positions.set(corner, 9 * this.#count + 3 * i));
    this.values.fill(value, 3 * this.#count, 3 * ++this.#count);
  }
}

/** In degrees from upright: a wall has 0, and a ceiling 90. Faces that look upwards have 0 too. */
export async function mapOverhangs(
  mesh: TriangleMesh,
  up: Vec3,
  limit: number,
  signal?: AbortSignal,
): Promise<FaceMap> {
  const [map, normal] = [new MapBuilder(mesh.indices.length / 3), new Float64Array(3)];
  const [low, high] = heightRange(mesh.positions, up);
  const isLow = (corner: number): boolean =>
    vec3.dot(vec3.at(mesh.positions, mesh.indices[corner]), up) <= low + BED * (high - low);
  await inSpans(mesh.indices.length / 3, signal, (first, end) => {
    for (let face = first; face < end; face++) {
      setAreaNormal(normal, mesh, 3 * face);
      const length = lengthAt(normal, 0);
      const down = -(normal[0] * up[0] + normal[1] * up[1] + normal[2] * up[2]) / length;
      let degrees = down > 0 ? (Math.asin(Math.min(1, down)) * 180) / Math.PI : 0;
      if (degrees > 0 && isLow(3 * face) && isLow(3 * face + 1) && isLow(3 * face + 2)) degrees = ON_BED;
      const isAtRisk = degrees > limit + SLACK;
      map.area += length / 2;
      if (isAtRisk) [map.areaAtRisk, map.worst] = [map.areaAtRisk + length / 2, Math.max(map.worst ?? 0, degrees)];
      // Clear of the limit, so that each face falls on its own side of that in the ramp's texture.
      map.addFace(mesh, face, isAtRisk ? Math.max(degrees, limit + 0.2) : Math.min(degrees, limit - 0.2));
    }
  });
  return map;
}

/** `walls` must have been searched to twice the limit. Thicker ones have that value. */
export async function mapWalls(
  mesh: TriangleMesh,
  walls: ThinWalls,
  limit: number,
  signal?: AbortSignal,
): Promise<FaceMap> {
  const [{ pieces, depths }, faceCount] = [walls, mesh.indices.length / 3];
  const isCut = new Set(pieces.map(({ face }) => face));
  const [map, normal] = [new MapBuilder(faceCount - isCut.size + pieces.length), new Float64Array(3)];
  const valueOf = (probe: number, area: number): number => {
    const depth = depths[probe] || 2 * limit;
    map.area += area;
    // A wall of just the limit passes, however it was rounded.
    if (depth > 0.999 * limit) return Math.max(depth, 1.005 * limit);
    [map.areaAtRisk, map.worst] = [map.areaAtRisk + area, Math.min(map.worst ?? depth, depth)];
    return Math.min(depth, 0.995 * limit);
  };
  await inSpans(faceCount + pieces.length, signal, (first, end) => {
    for (let probe = first; probe < end; probe++) {
      if (probe >= faceCount) {
        const { corners, area } = pieces[probe - faceCount];
        map.addPiece(corners, valueOf(probe, area));
      } else if (!isCut.has(probe)) {
        setAreaNormal(normal, mesh, 3 * probe);
        map.addFace(mesh, probe, valueOf(probe, lengthAt(normal, 0) / 2));
      }
    }
  });
  return map;
}
