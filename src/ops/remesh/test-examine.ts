/** The slow checks of a remeshed solid. Tests run them in workers, so that several meshes are judged at once. */
import { expose } from 'comlink';
import loadManifold, { type Manifold } from 'manifold-3d';
import manifoldUrl from 'manifold-3d/manifold.wasm?url';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { mergeTriangles, withTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { TriangleMesh } from '../../geometry/meshes/mesh.ts';
import { exportMesh } from '../export-mesh.ts';
import { describeMesh } from '../info.ts';
import { openAsset } from '../open.ts';
import { crossingPairs } from './test-crossings.ts';
import { judge, merged } from './test-judge.ts';
import { Openings, SHEET_REACH } from './test-openings.ts';
import { pointsByArea, visiblePoints } from './test-samples.ts';
import { patch } from './test-shapes.ts';
import { TriangleTree } from './triangle-tree.ts';

const loading = loadManifold({ locateFile: () => manifoldUrl }).then((module) => (module.setup(), module));

async function toManifold(mesh: TriangleMesh): Promise<Manifold> {
  const [{ Manifold, Mesh }, { positions, indices }] = [await loading, merged(mesh)];
  return new Manifold(new Mesh({ numProp: 3, vertProperties: positions, triVerts: indices }));
}

/** Of a closed mesh: what its parts enclose together, cavities included. */
async function outerVolume(mesh: TriangleMesh): Promise<number> {
  const { Manifold } = await loading;
  const bodies = (solid: Manifold): Manifold[] => solid.decompose().filter((part) => part.volume() > 0);
  return Manifold.union(bodies(Manifold.union(bodies(await toManifold(mesh))))).volume();
}

function furtherThan(distance: number, mesh: TriangleMesh, points: readonly Vec3[]): Vec3[] {
  const tree = new TriangleTree(mesh);
  return points.filter((point) => tree.distance(...point, distance) >= distance);
}

function onFloor(source: TriangleMesh): { mesh: TriangleMesh; isAbove: (point: Vec3) => boolean } {
  const { min, max } = bounds.ofPositions(source.positions);
  const floor = patch(1, 1, (u, v) => [min[0] + u * (max[0] - min[0]), min[1], min[2] + v * (max[2] - min[2])]);
  return { mesh: withTriangles(source, floor.flat()), isAbove: ([, y]) => y > min[1] + 1e-4 * (max[1] - min[1]) };
}

const examiner = {
  async read(name: string, blob: Blob): Promise<TriangleMesh> {
    return mergeTriangles(await openAsset({ name, entry: name, files: [{ path: name, blob }] })).mesh;
  },

  /** Judged as exported to STL, which shares no vertices. */
  async judge(result: TriangleMesh) {
    const mesh = await examiner.read('result.stl', await exportMesh(result, 'stl'));
    const solid = await toManifold(mesh);
    const byManifold = { status: solid.status(), volume: solid.volume() };
    solid.delete();
    return { ...judge(mesh), crossings: crossingPairs(result), byManifold };
  },

  /** Shares of the result near the source and of the source near the result. No sample is excused. */
  measure(source: TriangleMesh, result: TriangleMesh, voxelSize: number, standsOnFloor: boolean) {
    const { mesh: surface, isAbove } = standsOnFloor ? onFloor(source) : { mesh: source, isAbove: () => true };
    const points = pointsByArea(result, 10_000);
    const off = furtherThan(voxelSize / 2, surface, points);
    const visible = visiblePoints(surface, 64).filter(isAbove);
    return {
      onSource: 1 - off.length / points.length,
      nearSource: 1 - furtherThan(SHEET_REACH * voxelSize, surface, off).length / points.length,
      visiblePoints: visible.length,
      visibleNearResult: 1 - furtherThan(voxelSize, result, visible).length / visible.length,
    };
  },

  /** The share of the result that is within half a voxel of the source, or where the source calls for a cap or for thickening. */
  accountedFor(source: TriangleMesh, result: TriangleMesh, voxelSize: number): number {
    const [points, openings] = [pointsByArea(result, 3000), new Openings(source, voxelSize)];
    const astray = furtherThan(voxelSize / 2, source, points).filter(
      (point) => !openings.isOnCap(point) && !openings.isOnThinPart(point),
    );
    return 1 - astray.length / points.length;
  },

  /** Undefined unless the mesh is closed. */
  async volumeOf(source: TriangleMesh, isSound: boolean): Promise<number | undefined> {
    const { watertight, components, volume } = describeMesh(source).mesh!;
    return watertight ? (isSound && components === 1 ? volume : outerVolume(source)) : undefined;
  },
};

export type Examiner = typeof examiner;

expose(examiner);
