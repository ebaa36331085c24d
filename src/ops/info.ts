import { splitBodies } from '../geometry/meshes/bodies.ts';
import * as bounds from '../geometry/maths/bounds.ts';
import { MAX_MERGED_TRIANGLES, mergeTriangles } from '../geometry/meshes/merge-triangles.ts';
import { elementCount, type Primitive, type TriangleMesh } from '../geometry/meshes/mesh.ts';
import type { Model } from '../geometry/models/model.ts';
import { lengthAt, setAreaNormal } from '../geometry/meshes/normals.ts';
import { placedBounds } from '../geometry/models/placed-bounds.ts';
import { topologyOf, type Topology } from '../geometry/meshes/topology.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import { partTree, type PartInfo } from './part-tree.ts';

export interface MeshInfo extends Topology {
  readonly area: number;
  /** Negative for a mesh that is inside out, and meaningless for an open one. */
  readonly volume: number;
  /** No boundary and no non-manifold edges. */
  readonly watertight: boolean;
}

/** What `tessera info --json` prints. Counts are as placed: a mesh used twice counts twice. */
export interface ModelInfo {
  readonly splats: number;
  readonly shDegree: number;
  readonly triangles: number;
  readonly points: number;
  /** Polylines: runs of segments, each of which starts where the last one ended. */
  readonly curves: number;
  readonly bounds: bounds.Bounds;
  readonly warnings: readonly string[];
  readonly mesh?: MeshInfo;
}

const NO_BOUNDS: bounds.Bounds = { min: [0, 0, 0], max: [0, 0, 0] };

export function measure(mesh: TriangleMesh): { area: number; volume: number } {
  const { positions: p, indices } = mesh;
  const normal = new Float64Array(3);
  let [area, volume] = [0, 0];
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    setAreaNormal(normal, mesh, i);
    area += lengthAt(normal, 0) / 2;
    volume += (p[a] * normal[0] + p[a + 1] * normal[1] + p[a + 2] * normal[2]) / 6;
  }
  return { area, volume };
}

function meshInfo(mesh: TriangleMesh): MeshInfo {
  const topology = topologyOf(mesh);
  const watertight = topology.components > 0 && topology.boundaryEdges === 0 && topology.nonManifoldEdges === 0;
  return { ...topology, ...measure(mesh), watertight };
}

/** Each body is measured by itself, so that two that touch stay two sound solids. */
function bodiesInfo(model: Model): MeshInfo {
  return splitBodies(model)
    .map((body) => meshInfo(mergeTriangles(body.model).mesh))
    .reduce((a, b) => ({
      boundaryEdges: a.boundaryEdges + b.boundaryEdges,
      nonManifoldEdges: a.nonManifoldEdges + b.nonManifoldEdges,
      components: a.components + b.components,
      area: a.area + b.area,
      volume: a.volume + b.volume,
      watertight: a.watertight && b.watertight,
    }));
}

function countPolylines({ indices }: Primitive): number {
  let count = 0;
  for (let i = 0; i < indices.length; i += 2) if (i === 0 || indices[i] !== indices[i - 1]) count++;
  return count;
}

export function describeModel(model: Model): ModelInfo & { readonly tree: readonly PartInfo[] } {
  const sizes = model.primitives.map((each) => (each.kind === 'lines' ? countPolylines(each) : elementCount(each)));
  const counts = { triangles: 0, points: 0, lines: 0 };
  for (const { primitive } of model.placements) counts[model.primitives[primitive].kind] += sizes[primitive];
  const box = model.splats.map((splats) => splats.bounds).reduce(bounds.union, placedBounds(model));
  const tooMany = counts.triangles > MAX_MERGED_TRIANGLES;
  return {
    splats: model.splats.reduce((sum, { count }) => sum + count, 0),
    shDegree: model.splats.reduce((highest, { shDegree }) => Math.max(highest, shDegree), 0),
    triangles: counts.triangles,
    points: counts.points,
    curves: counts.lines,
    bounds: bounds.isEmpty(box) ? NO_BOUNDS : box,
    warnings: tooMany ? [...model.warnings, 'There are too many triangles to measure as one mesh.'] : model.warnings,
    ...(counts.triangles > 0 && !tooMany && { mesh: bodiesInfo(model) }),
    tree: partTree(model),
  };
}

/** The same report for bare triangles, whose positions are stored less `origin`. */
export function describeMesh(
  mesh: TriangleMesh,
  origin: vec3.Vec3 = [0, 0, 0],
): ModelInfo & { readonly mesh: MeshInfo } {
  const box = bounds.ofPositions(mesh.positions);
  return {
    splats: 0,
    shDegree: 0,
    triangles: mesh.indices.length / 3,
    points: 0,
    curves: 0,
    bounds: bounds.isEmpty(box) ? NO_BOUNDS : { min: vec3.add(box.min, origin), max: vec3.add(box.max, origin) },
    warnings: [],
    mesh: meshInfo(mesh),
  };
}
