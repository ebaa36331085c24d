/** Local repair of a whole model. Each body is mended by itself. */
import { refuse } from '../../formats/format-error.ts';
import { loadManifold } from '../../formats/manifold.ts';
import { longestSide } from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { FAULT_KINDS, type FaultKind } from '../../geometry/meshes/faults.ts';
import { USUAL_FAULTS, usualThinWall, type RepairRequest } from '../../geometry/meshes/repair-request.ts';
import { hasTriangles, type Model } from '../../geometry/models/model.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { crowdedEdges, openCorners, shellsOf } from './connections.ts';
import type { EditMesh } from './edit-mesh.ts';
import { Mender, type MendSettings } from './mender.ts';
import { nearestFace } from './nearest-face.ts';
import { rebuild } from './rebuild.ts';
import { findHoleRims, type HoleRim } from './rims.ts';
import { SourceTriangles } from './source.ts';

/** What a repair did. */
export interface RepairFigures {
  /** In the result. */
  readonly triangles: number;
  /** Triangles of the source that are in the result just as they were. */
  readonly kept: number;
  /** Triangles of the source that were moved, turned, cut or removed. */
  readonly changed: number;
  readonly weldedEdges: number;
  readonly filledHoles: number;
  /** Open sheets that were given a back. */
  readonly backedSheets: number;
  readonly watertight: boolean;
  /** Of the faults that were to be mended, the counts of any that remain. */
  readonly left: Readonly<Partial<Record<FaultKind, number>>>;
}

export interface Repaired {
  readonly model: Model;
  readonly figures: RepairFigures;
}

/** In the coordinates of the object's file. */
export interface Hole {
  readonly center: Vec3;
  readonly perimeter: number;
  readonly rim: readonly Vec3[];
}

export type PartFilter = (part: PartId) => boolean;

/** Its arrays must fit a worker's memory. */
const MAX_TRIANGLES = 20_000_000;
const USUAL_GAP = 1 / 1000;

export function sourceOf(model: Model, isWanted: PartFilter = () => true): SourceTriangles {
  const wanted = { ...model, placements: model.placements.filter(({ part }) => isWanted(part)) };
  if (!hasTriangles(wanted)) refuse('it has no triangles');
  const count = wanted.placements.reduce((sum, each) => sum + model.primitives[each.primitive].indices.length / 3, 0);
  if (count > MAX_TRIANGLES) refuse('it has over 20 million triangles; simplify it, or select some of its parts');
  return new SourceTriangles(wanted);
}

export async function settingsFor({ merged }: SourceTriangles, request: RepairRequest = {}): Promise<MendSettings> {
  const size = longestSide(merged.bounds);
  const { fill = 'auto', gap = USUAL_GAP * size, thickness = usualThinWall(size) } = request;
  return { fill, gap, thickness, triangulate: (await loadManifold()).triangulate };
}

/** The largest first. */
const rimsOf = (bodies: readonly EditMesh[]): { mesh: EditMesh; rim: HoleRim }[] =>
  bodies
    .flatMap((mesh) => findHoleRims(mesh).map((rim) => ({ mesh, rim })))
    .sort((a, b) => b.rim.perimeter - a.rim.perimeter);

/** The largest `most` of them. */
export function listHoles(model: Model, most = Infinity): Hole[] {
  const source = sourceOf(model);
  const placed = (point: Vec3): Vec3 => vec3.add(point, source.origin);
  return rimsOf(source.bodies())
    .slice(0, most)
    .map(({ rim }) => ({ center: placed(rim.center), perimeter: rim.perimeter, rim: rim.points.map(placed) }));
}

function finish(
  whole: Model,
  source: SourceTriangles,
  bodies: readonly EditMesh[],
  figures: Partial<RepairFigures> = {},
): Repaired {
  const taken = new Set(source.placements);
  const untouched = whole.placements.filter((placement) => !taken.has(placement));
  const { model, triangles, kept } = rebuild(source, bodies, untouched);
  if (model.placements.length === 0) refuse('nothing of it would be left');
  const watertight = bodies.every((mesh) => openCorners(mesh).length + crowdedEdges(mesh).length === 0);
  const done = { weldedEdges: 0, filledHoles: 0, backedSheets: 0, watertight, left: {} };
  return { model, figures: { triangles, kept, changed: source.faceCount - kept, ...done, ...figures } };
}

export async function repairModel(
  model: Model,
  request: RepairRequest = {},
  { isWanted, onProgress }: { isWanted?: PartFilter; onProgress?: (share: number) => void } = {},
): Promise<Repaired> {
  const source = sourceOf(model, isWanted);
  const [bodies, settings] = [source.bodies(), await settingsFor(source, request)];
  const { holes, faults = holes ? [] : USUAL_FAULTS } = request;
  const rims = holes ? rimsOf(bodies) : [];
  const chosen = (holes ?? []).map(
    (hole) => rims[hole] ?? refuse(`it has ${rims.length} holes, so there is no hole ${hole}`),
  );
  const done = { weldedEdges: 0, filledHoles: 0, backedSheets: 0 };
  const left: Partial<Record<FaultKind, number>> = {};
  let finished = 0;
  for (const mesh of bodies) {
    const [mender, { faceCount }] = [new Mender(mesh, settings), mesh];
    const own = (list: typeof rims): HoleRim[] => list.flatMap((each) => (each.mesh === mesh ? each.rim : []));
    if (holes) mender.close(own(chosen), own(rims));
    await mender.mend(faults, (share) => onProgress?.((finished + share * faceCount) / source.faceCount));
    finished += faceCount;
    for (const name of ['weldedEdges', 'filledHoles', 'backedSheets'] as const) done[name] += mender.done[name];
    for (const kind of FAULT_KINDS) {
      const count = faults.includes(kind) ? await mender.count(kind) : 0;
      if (count > 0) left[kind] = (left[kind] ?? 0) + count;
    }
  }
  return finish(model, source, bodies, { ...done, left });
}

/** Without the shell that is nearest to a point of model space. */
export function withoutShell(model: Model, point: Vec3, isWanted?: PartFilter): Repaired {
  const source = sourceOf(model, isWanted);
  const bodies = source.bodies();
  const { mesh, face } = bodies
    .map((each) => ({ mesh: each, ...nearestFace(each, vec3.subtract(point, source.origin)) }))
    .reduce((a, b) => (b.squared < a.squared ? b : a));
  const shells = shellsOf(mesh);
  mesh.removeWhere((each) => shells[each] === shells[face]);
  return finish(model, source, bodies);
}
