import { bareTriangles } from '../../geometry/meshes/merge-triangles.ts';
import { shownModel } from '../../geometry/models/shown-model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { CollisionTask } from '../../ops/collision/task.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { sceneBounds, visibleNodes } from '../../runtime/node-bounds.ts';
import type { CameraPose, SceneNode } from '../../scene/document.ts';
import { presented } from '../../scene/presentation.ts';
import { MILLIMETRES_IN } from '../../scene/schema/unit.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { deflate } from '../../storage/links/deflate.ts';
import { showingOf, splatSourceOf } from '../node-model.ts';
import type { Workbench } from '../workbench.ts';

const EYE_MILLIMETRES = 1600;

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
    const splats = info.splats > 0 ? { ...(await splatSourceOf(workbench, node)), showing } : undefined;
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
