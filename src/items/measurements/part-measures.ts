import { formatCount } from '../../formats/limits.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { snapTo, SNAP_KINDS, type Aim, type Snap } from '../../geometry/measure/snap.ts';
import { bareTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { EMPTY_MODEL, type Model } from '../../geometry/models/model.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import type { PartMeasures } from '../../ops/part-measures.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { anchorIsShown, worldFromHolder } from '../../scene/anchors.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { findIn, type ItemId } from '../../scene/items.ts';
import type { Anchor } from '../../scene/schema/anchor.ts';
import { perWorkbench, type Workbench } from '../../workbench/workbench.ts';
import { addMeasurement } from './actions.ts';

export interface PartOfNode {
  readonly node: NodeId;
  readonly part: PartId;
}

/** A larger part would keep the first click waiting for many seconds. */
const MAX_SNAPPED_TRIANGLES = 2_000_000;
const MAX_MEASURED_TRIANGLES = 50_000_000;

const known = perWorkbench(() => new WeakMap<Model, Map<PartId, Promise<PartMeasures>>>());

/** Of a part's own triangles, at rest. Returns undefined if it has none, or more than `most`. */
function measuresOf(workbench: Workbench, model: Model, part: PartId, most: number): Promise<PartMeasures> | undefined {
  const own = model.placements.filter(
    (each) => each.part === part && model.primitives[each.primitive].kind === 'triangles',
  );
  const primitives = own.map(({ primitive }) => model.primitives[primitive]);
  const triangles = primitives.reduce((sum, { indices }) => sum + indices.length / 3, 0);
  if (triangles === 0 || triangles > most) return undefined;
  const parts = known(workbench).get(model) ?? known(workbench).set(model, new Map()).get(model)!;
  if (!parts.has(part)) {
    const placements = own.map((each, primitive) => ({ ...each, part: 0, primitive }));
    const measuring = runInWorker('measurePart', bareTriangles({ ...EMPTY_MODEL, primitives, placements }));
    parts.set(part, measuring);
    measuring.catch(() => parts.delete(part));
  }
  return parts.get(part);
}

async function snapToPart(
  workbench: Workbench,
  holder: PartOfNode,
  aim: Aim,
): Promise<(Snap & PartOfNode) | undefined> {
  const { runtime } = workbench;
  const [node, anchor] = [findIn(workbench.scene, 'nodes', holder.node), { ...holder, point: [0, 0, 0] as const }];
  const model = node?.visible && anchorIsShown(runtime, anchor) ? runtime.models.loaded(node.asset) : undefined;
  // An animated model is not where its rest pose is.
  const measures = model && !model.rig && (await measuresOf(workbench, model, holder.part, MAX_SNAPPED_TRIANGLES));
  if (!measures) return undefined;
  const snap = snapTo(
    measures.features,
    mat4.multiply(worldFromHolder(runtime, anchor), mat4.translation(measures.origin)),
    aim,
  );
  const isCutAway = ({ point }: Snap): boolean =>
    workbench.scene.sections.some(
      (plane) => plane.enabled && vec3.dot(plane.normal, vec3.subtract(point, plane.point)) > 0,
    );
  return snap && !isCutAway(snap) ? { ...snap, ...holder } : undefined;
}

/** The best feature of any of these parts at the pointer. */
export async function snapAmong(
  workbench: Workbench,
  holders: readonly PartOfNode[],
  aim: Aim,
): Promise<(Snap & PartOfNode) | undefined> {
  const snaps = await Promise.all(holders.map((holder) => snapToPart(workbench, holder, aim)));
  return snaps
    .filter((snap) => snap !== undefined)
    .sort((a, b) => SNAP_KINDS.indexOf(a.kind) - SNAP_KINDS.indexOf(b.kind) || a.viewDepth - b.viewDepth)[0];
}

/** Measures what the closed part at a point of the world holds, as `pick` gives that point. */
export async function measureVolume(workbench: Workbench, at: Anchor & { readonly node: NodeId }): Promise<ItemId> {
  const { asset, name } = nodeById(workbench.scene, at.node);
  const work = async (): Promise<ItemId> => {
    const measures = await measuresOf(
      workbench,
      await workbench.runtime.models.read(asset),
      at.part ?? 0,
      MAX_MEASURED_TRIANGLES,
    );
    if (!measures)
      throw new Error(
        `only a mesh of up to ${formatCount(MAX_MEASURED_TRIANGLES)} triangles has a volume. Remesh it first.`,
      );
    if (!measures.volume) throw new Error('it is not closed, so it has no volume. Repair or remesh it first.');
    const side = Math.cbrt(measures.volume);
    const placing = worldFromHolder(workbench.runtime, at);
    const corners = [0, 1, 2].map((axis) => ({
      ...at,
      point: vec3.add(at.point, vec3.scale(mat4.column(placing, axis), side)),
    }));
    return addMeasurement(workbench, [at, ...corners], 'volume');
  };
  return workbench.jobs.run(`Measuring ${name}`, work, { subject: name });
}
