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
import { Changes } from './changes.ts';
import { crowdedEdges, openCorners, shellsOf } from './connections.ts';
import type { EditMesh } from './edit-mesh.ts';
import { Mender, type MendSettings } from './mender.ts';
import { nearestFace } from './nearest-face.ts';
import { rebuild } from './rebuild.ts';
import { findHoleRims, type HoleRim } from './rims.ts';
import { SourceTriangles, type GroupOf } from './source.ts';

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

export const isUnchanged = ({ changed, triangles, kept }: RepairFigures): boolean =>
  changed === 0 && triangles === kept;

/** A repair, or the deleting of the shell that is nearest to a point of model space. */
export type RepairWork = RepairRequest | { readonly deleteShellAt: Vec3 };

export interface MendOptions {
  readonly isWanted?: PartFilter;
  readonly groupOf?: GroupOf;
  /** The model as the user saw it when choosing holes or a shell, if that was in another pose or without groups. */
  readonly seen?: Model;
  readonly onProgress?: (share: number) => void;
}

export interface Mended {
  readonly changes: Changes;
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

export function sourceOf(model: Model, { isWanted = () => true, groupOf }: MendOptions = {}): SourceTriangles {
  const wanted = { ...model, placements: model.placements.filter(({ part }) => isWanted(part)) };
  if (!hasTriangles(wanted)) refuse('it has no triangles');
  const count = wanted.placements.reduce((sum, each) => sum + model.primitives[each.primitive].indices.length / 3, 0);
  if (count > MAX_TRIANGLES) refuse('it has over 20 million triangles; simplify it, or select some of its parts');
  return new SourceTriangles(wanted, groupOf);
}

export async function settingsFor({ merged }: SourceTriangles, request: RepairRequest = {}): Promise<MendSettings> {
  const size = longestSide(merged.bounds);
  const { fill = 'auto', gap = USUAL_GAP * size, thickness = usualThinWall(size) } = request;
  return { fill, gap, thickness, triangulate: (await loadManifold()).triangulate };
}

interface BodyRim {
  readonly mesh: EditMesh;
  readonly rim: HoleRim;
}

/** The largest first. */
const rimsOf = (bodies: readonly EditMesh[]): BodyRim[] =>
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

const isWatertight = (bodies: readonly EditMesh[]): boolean =>
  bodies.every((mesh) => openCorners(mesh).length + crowdedEdges(mesh).length === 0);

function finish(
  whole: Model,
  source: SourceTriangles,
  bodies: readonly EditMesh[],
  figures: Partial<RepairFigures> = {},
): Mended {
  const changes = new Changes(source, bodies);
  const { triangles, kept } = changes;
  if (triangles === 0 && whole.placements.length === source.placements.length) refuse('nothing of it would be left');
  const done = { weldedEdges: 0, filledHoles: 0, backedSheets: 0, watertight: isWatertight(bodies), left: {} };
  return { changes, figures: { triangles, kept, changed: source.faceCount - kept, ...done, ...figures } };
}

const faultsOf = (work: RepairWork): readonly FaultKind[] =>
  'deleteShellAt' in work ? [] : (work.faults ?? (work.holes ? [] : USUAL_FAULTS));

/** Adds the faults of these kinds that a body still has to `left`. */
async function countLeft(
  mender: Mender,
  faults: readonly FaultKind[],
  left: Partial<Record<FaultKind, number>>,
): Promise<void> {
  for (const kind of FAULT_KINDS) {
    const count = faults.includes(kind) ? await mender.count(kind) : 0;
    if (count > 0) left[kind] = (left[kind] ?? 0) + count;
  }
}

/** Those of `rims` that stand at these places in the list of holes that the user saw. */
function chosenRims(
  source: SourceTriangles,
  rims: readonly BodyRim[],
  holes: readonly number[],
  { seen, isWanted }: MendOptions,
): BodyRim[] {
  const seenSource = seen && sourceOf(seen, { isWanted });
  const listed = seenSource ? rimsOf(seenSource.bodies()) : rims;
  const chosen = holes.map(
    (hole) => listed[hole] ?? refuse(`it has ${listed.length} holes, so there is no hole ${hole}`),
  );
  if (!seenSource) return chosen;
  // The same hole has the same triangles around it.
  const facesOf = ({ mesh, rim }: BodyRim): number[] => rim.faces.map((face) => mesh.sources[face]);
  const [around, faceHere] = [rims.map(facesOf), source.facesFrom(seenSource)];
  return chosen.flatMap((each) => {
    const wanted = new Set(facesOf(each).map(faceHere));
    const likeness = around.map(
      (faces) => faces.filter((face) => wanted.has(face)).length / Math.max(faces.length, each.rim.faces.length),
    );
    const best = likeness.reduce((most, value) => Math.max(most, value), 0);
    return best > 0 ? rims[likeness.indexOf(best)] : [];
  });
}

async function repair(model: Model, request: RepairRequest, options: MendOptions): Promise<Mended> {
  const source = sourceOf(model, options);
  const [bodies, settings] = [source.bodies(), await settingsFor(source, request)];
  const [{ holes }, faults] = [request, faultsOf(request)];
  const rims = holes ? rimsOf(bodies) : [];
  const chosen = holes ? chosenRims(source, rims, holes, options) : [];
  const done = { weldedEdges: 0, filledHoles: 0, backedSheets: 0 };
  const left: Partial<Record<FaultKind, number>> = {};
  let finished = 0;
  for (const mesh of bodies) {
    const [mender, { faceCount }] = [new Mender(mesh, settings), mesh];
    const own = (list: readonly BodyRim[]): HoleRim[] => list.flatMap((each) => (each.mesh === mesh ? each.rim : []));
    if (holes) mender.close(own(chosen), own(rims));
    await mender.mend(faults, (share) => options.onProgress?.((finished + share * faceCount) / source.faceCount));
    finished += faceCount;
    for (const name of ['weldedEdges', 'filledHoles', 'backedSheets'] as const) done[name] += mender.done[name];
    await countLeft(mender, faults, left);
  }
  return finish(model, source, bodies, { ...done, left });
}

function deleteShell(model: Model, point: Vec3, options: MendOptions): Mended {
  const [source, { seen, isWanted }] = [sourceOf(model, options), options];
  const seenSource = seen ? sourceOf(seen, { isWanted }) : source;
  const nearest = nearestFace(seenSource.merged, vec3.subtract(point, seenSource.origin)).face;
  const [bodies, triangle] = [source.bodies(), source.facesFrom(seenSource)(nearest)];
  const mesh =
    bodies.find(({ sources }) => sources.includes(triangle)) ??
    refuse('that shell is not there while the model is at rest');
  const shells = shellsOf(mesh);
  const shell = shells[mesh.sources.indexOf(triangle)];
  mesh.removeWhere((each) => shells[each] === shell);
  return finish(model, source, bodies);
}

export const mendModel = async (model: Model, work: RepairWork, options: MendOptions = {}): Promise<Mended> =>
  'deleteShellAt' in work ? deleteShell(model, work.deleteShellAt, options) : repair(model, work, options);

/** Mends a model into a new one, which stands still. */
export async function repairModel(
  whole: Model,
  work: RepairWork = {},
  options: MendOptions = {},
): Promise<{ model: Model; figures: RepairFigures }> {
  const { changes, figures } = await mendModel(whole, work, options);
  const taken = new Set(changes.source.placements);
  const untouched = whole.placements.filter((placement) => !taken.has(placement));
  return { model: rebuild(changes, untouched), figures };
}

/** The figures of a repair, with the faults that are left counted again in the model that its result is read as. */
export async function recount<Figures extends Pick<RepairFigures, 'triangles' | 'watertight' | 'left'>>(
  result: Model,
  work: RepairWork,
  figures: Figures,
  options: MendOptions = {},
): Promise<Figures> {
  if (figures.triangles === 0) return figures;
  const source = sourceOf(result, options);
  const [bodies, settings] = [source.bodies(), await settingsFor(source)];
  // Rounding makes no wall thinner, and finding thin walls is slow.
  const { thinFaces } = figures.left;
  const [left, faults] = [thinFaces ? { thinFaces } : {}, faultsOf(work).filter((kind) => kind !== 'thinFaces')];
  for (const mesh of bodies) await countLeft(new Mender(mesh, settings), faults, left);
  return { ...figures, watertight: isWatertight(bodies), left };
}
