import { inHiddenParts } from '../../engine/select/pages.ts';
import { sampleSplats } from '../../engine/select/sample.ts';
import { center, isEmpty } from '../../geometry/maths/bounds.ts';
import { subtract, type Vec3 } from '../../geometry/maths/vec3.ts';
import { placedBounds } from '../../geometry/models/placed-bounds.ts';
import * as masks from '../../geometry/splats/mask.ts';
import { takeTurns } from '../../geometry/work/in-spans.ts';
import { arrangementOf, assembledNode } from '../../runtime/node-parts.ts';
import { presentIn } from '../../runtime/splats/present-splats.ts';
import { loadWhole } from '../../runtime/streaming/whole.ts';
import type { SceneNode } from '../../scene/document.ts';
import { updateItems, type NodePatch } from '../../scene/edits.ts';
import { isMovable, moveTogether } from '../../scene/item-transforms.ts';
import { describeItems, type ItemId } from '../../scene/items.ts';
import { nodesUnder, outermostRows, rowsUnder } from '../../scene/outline.ts';
import { checked } from '../../scene/parse.ts';
import { vec3 as pointSchema } from '../../scene/schema/values.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { boundsOfItems, itemsUnder } from '../item-bounds.ts';
import { nodeMeshes } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';

/** This share of the splats may lie below the ground: every capture has strays. */
const STRAY_SHARE = 0.005;
const SAMPLED_SPLATS = 8192;

async function floorOfSplats(workbench: Workbench, node: SceneNode): Promise<number> {
  const engine = await workbench.runtime.engine();
  await workbench.runtime.settled();
  const model = engine.residency.modelOf(node);
  if (!model?.splats.length) return Infinity;
  const arrangement = arrangementOf(workbench.runtime, assembledNode(node));
  const cloud = { sets: model.splats, worldFromModel: worldFromModel(node), arrangement };
  const some = masks.indices(masks.without(await presentIn(engine, model), inHiddenParts(cloud)), SAMPLED_SPLATS);
  const samples = await sampleSplats(engine.gpu, cloud, some);
  return (
    Float64Array.from(samples, ({ position }) => position[1]).sort()[Math.floor(STRAY_SHARE * some.length)] ?? Infinity
  );
}

async function floorOfAll(workbench: Workbench, nodes: readonly SceneNode[]): Promise<number> {
  await loadWhole(workbench.runtime, nodes, 'finding its floor');
  let floor = Infinity;
  for (const node of nodes) {
    const meshes = await nodeMeshes(workbench, node, undefined, { posed: false });
    floor = Math.min(floor, placedBounds(meshes, worldFromModel(node)).min[1], await floorOfSplats(workbench, node));
    await takeTurns();
  }
  return floor;
}

/** Stands each object, and each group as a whole, on the plane Y = 0. */
export async function dropToGround(workbench: Workbench, ids: readonly ItemId[]): Promise<void> {
  const scene = workbench.scene;
  const label = `Drop ${describeItems(scene, ids)} to the ground`;
  const members = new Map(outermostRows(scene, ids).map(({ id }) => [id, [] as SceneNode[]]));
  for (const { id, item, within } of rowsUnder(scene, ids))
    if (item.list === 'nodes') members.get([...within, id].find((each) => members.has(each))!)!.push(item.value);
  const patches: [ItemId, NodePatch][] = [];
  for (const nodes of members.values()) {
    const floor = await floorOfAll(workbench, nodes);
    for (const { id, position } of Number.isFinite(floor) ? nodes : [])
      patches.push([id, { position: subtract(position, [0, floor, 0]) }]);
  }
  workbench.history.edit(label, updateItems(patches));
}

/** Moves things as one until they stand on a point of the world, with their middle above it. */
export async function standOn(workbench: Workbench, ids: readonly ItemId[], point: Vec3): Promise<void> {
  const [x, y, z] = checked(pointSchema, point, 'Cannot stand there');
  const items = itemsUnder(workbench, ids).filter(isMovable);
  const box = boundsOfItems(
    workbench,
    items.map((item) => (item.list === 'nodes' ? { ...item, value: assembledNode(item.value) } : item)),
  );
  if (isEmpty(box)) return;
  const floor = await floorOfAll(workbench, nodesUnder(workbench.scene, ids));
  const shift: Vec3 = [x - center(box)[0], y - (Number.isFinite(floor) ? floor : box.min[1]), z - center(box)[2]];
  workbench.history.edit(`Place ${describeItems(workbench.scene, ids)}`, moveTogether(items, { pivot: point, shift }));
}
