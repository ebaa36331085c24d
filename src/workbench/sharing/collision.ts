import { bareTriangles } from '../../geometry/meshes/merge-triangles.ts';
import type { Model } from '../../geometry/models/model.ts';
import { shownModel } from '../../geometry/models/shown-model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { CollisionTask } from '../../ops/collision/task.ts';
import type { SplatSource } from '../../ops/edit-splats-task.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { sceneBounds, visibleNodes } from '../../runtime/node-bounds.ts';
import { encodedEdits } from '../../runtime/splats/stored-edits.ts';
import { fetchLevels } from '../../runtime/streaming/side-files.ts';
import type { CameraPose, SceneNode } from '../../scene/document.ts';
import { presented } from '../../scene/presentation.ts';
import { MILLIMETRES_IN } from '../../scene/schema/unit.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { deflate } from '../../storage/links/deflate.ts';
import { showingOf, splatSourceOf } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';

const EYE_MILLIMETRES = 1600;

/** All of an object's splats are decoded at once, at 20 bytes each. */
const MOST_SPLATS = 8e6;

/** Of a vast streamed object, a coarser level. Masks number the finest level, so an object that has any keeps that. */
async function splatsToWalkOn(
  workbench: Workbench,
  node: SceneNode,
  { levels }: Model,
  context?: JobContext,
): Promise<SplatSource> {
  const { steps = [], ...masks } = node.splatEdits ?? {};
  const hasMasks = Object.values(masks).some(Boolean) || steps.some(({ mask }) => mask);
  if (!levels || levels.count <= MOST_SPLATS || hasMasks) return splatSourceOf(workbench, node, context);
  const countAt = (level: number): number =>
    levels.chunks.reduce((sum, chunk) => sum + (chunk.levels[level]?.count ?? 0), 0);
  let level = 0;
  while (countAt(level) > MOST_SPLATS && countAt(level + 1) > 0) level++;
  const content = workbench.files.content(node.asset);
  const files = await fetchLevels(content, level, {
    signal: context?.signal ?? new AbortController().signal,
    onProgress() {},
  });
  const edits = node.splatEdits && (await encodedEdits(workbench.runtime, node));
  return { assets: [{ name: node.name, entry: content.entry, files }], edits };
}

/** The file that the viewer walks on, made of the shown objects. Returns undefined if the scene has no room to walk in. */
export async function deriveCollision(
  workbench: Workbench,
  start: CameraPose,
  context?: JobContext,
): Promise<Blob | undefined> {
  const { runtime } = workbench;
  const { sections, unit, presentation } = presented(workbench.scene);
  const solidOf = async (node: SceneNode): Promise<CollisionTask['objects']> => {
    const [model, info] = [runtime.models.loaded(node.asset), workbench.session.getState().assets[node.asset]];
    if (!model) return [];
    const showing = showingOf(workbench, node, model, { posed: false });
    const splats =
      info.splats > 0 ? { ...(await splatsToWalkOn(workbench, node, model, context)), showing } : undefined;
    return [
      {
        model: bareTriangles(shownModel({ ...model, splats: [] }, showing)),
        splats,
        worldFromModel: worldFromModel(node),
      },
    ];
  };
  await runtime.settled();
  const task: CollisionTask = {
    objects: (await Promise.all(visibleNodes(runtime).map(solidOf))).flat(),
    box: sceneBounds(runtime),
    start,
    eyeHeight: presentation?.eyeHeight ?? (unit && EYE_MILLIMETRES / MILLIMETRES_IN[unit]),
    sections: sections.filter(({ enabled }) => enabled),
  };
  const packed = await runInWorker('collision', task, context);
  return packed && new Blob([await deflate(packed)]);
}
