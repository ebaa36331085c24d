import pLimit from 'p-limit';
import { LEVELS_ENTRY } from '../../formats/sog/write-levels.ts';
import { invert, transformDirection, translation } from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { SplatSource } from '../../ops/edit-splats-task.ts';
import type { Omission } from '../../ops/publish/clean-copy.ts';
import { removeLocalPaths } from '../../ops/publish/local-paths.ts';
import { originFor, type ViewerAsset } from '../../ops/publish/viewer-asset.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { withName } from '../../runtime/jobs.ts';
import { nodeInfo } from '../../runtime/node-bounds.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { bakeNode, seenSplats } from './bake.ts';
import type { Once } from './packing.ts';
import { isEdited } from './prepare.ts';

/** Fewer splats arrive in about half a second, and need no levels. */
const FEWEST_WITH_LEVELS = 250_000;
/** An author waits for a link, and its levels are seen only until finer ones arrive. */
const EFFORT = 0.25;

/** Each object takes as much of the GPU as it can get. */
const levelsInTurn = perWorkbench(() => pLimit(1));

async function withLevels(
  workbench: Workbench,
  node: SceneNode,
  source: SplatSource,
  origin: vec3.Vec3 | undefined,
  context: JobContext,
): Promise<ViewerAsset> {
  const [{ writeLevels }, { gpu }] = await Promise.all([
    import('../splats/write-levels.ts'),
    workbench.runtime.engine(),
  ]);
  const [files, omissions, { name }] = [[] as SourceFile[], [] as Omission[], source.assets[0]];
  await writeLevels(
    gpu,
    [{ source, transform: translation(vec3.scale(origin ?? [0, 0, 0], -1)) }],
    {
      axes: 'node',
      effort: EFFORT,
      up: vec3.normalize(transformDirection(invert(worldFromModel(node)), [0, 1, 0])),
      put: (file) => void files.push(file),
      warn: (message) => workbench.jobs.alert(`${name}: ${message}`, 'warning'),
      onCredits: (credits) => removeLocalPaths(credits) && omissions.push('local paths'),
    },
    context,
  ).catch((error: unknown) => Promise.reject(withName(name, error)));
  files.sort((a, b) => Number(b.path === LEVELS_ENTRY) - Number(a.path === LEVELS_ENTRY) || (a.path < b.path ? -1 : 1));
  return { files, omissions, isStreamed: true, origin };
}

/** An object's splats as they are seen, as streamed SOG. A large one gets levels of detail. */
export function publishedSplats(
  workbench: Workbench,
  node: SceneNode,
  once: Once,
  context: JobContext,
): Promise<ViewerAsset> {
  const showing = node.parts && { edits: { parts: node.parts } };
  return once(JSON.stringify(['splats', node.asset, node.splatEdits, showing]), async () => {
    const info = nodeInfo(workbench.runtime, node);
    if (!info) throw new Error(`${node.name}: it is not loaded`);
    if (info.splats === 0) return { files: [], omissions: [] };
    const [core, origin] = [info.bounds, originFor(info.bounds)];
    const seen = async (): Promise<SplatSource> => ({ ...(await seenSplats(workbench, node)), showing });
    if (info.splats >= FEWEST_WITH_LEVELS && workbench.runtime.liveEngine)
      return levelsInTurn(workbench)(async () => withLevels(workbench, node, await seen(), origin, context));

    // Baking keeps the exact values of a SOG that has only lost splats, and otherwise writes from the GPU.
    const isBaked = isEdited(node) && !showing && !origin && info.triangles + info.segments + info.points === 0;
    const baked = isBaked ? await bakeNode(workbench, node, true, (_, make) => make(), context) : undefined;
    if (baked?.files.length === 0) return baked;
    const source = baked
      ? { assets: [{ name: node.name, entry: baked.files[0].path, files: baked.files }] }
      : await seen();
    const made = await runInWorker('splatsForViewer', { source, core, shDegree: info.shDegree as ShDegree }, context);
    return { ...made, omissions: [...made.omissions, ...(baked?.omissions ?? [])] };
  });
}
