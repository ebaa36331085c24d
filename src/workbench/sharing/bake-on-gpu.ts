import { IDENTITY } from '../../geometry/maths/mat4.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { exportSplats } from '../../ops/export-splats.ts';
import type { CleanAsset } from '../../ops/publish/clean-copy.ts';
import { removeLocalPaths } from '../../ops/publish/local-paths.ts';
import { filesWorthOf } from '../../ops/publish/splat-groups.ts';
import type { SceneNode } from '../../scene/document.ts';
import { writeFromGpu } from '../splats/on-gpu.ts';
import type { Workbench } from '../workbench.ts';

/** An object of nothing but splats as one SOG. Returns undefined if it must be baked from its files. */
export function bakeOnGpu(
  workbench: Workbench,
  node: SceneNode,
  { signal, onProgress }: JobContext,
): Promise<CleanAsset | undefined> {
  return writeFromGpu(workbench, [{ node, transform: IDENTITY }], signal, async ([{ streams, provenance }], means) => {
    const { lights, cameras } = workbench.runtime.models.loaded(node.asset)!;
    if (lights?.length || cameras?.length || filesWorthOf(streams, 'sog').length > 1) return undefined;
    const credits = structuredClone(provenance?.credits);
    const omissions = removeLocalPaths(credits) ? (['local paths'] as const) : [];
    const parts = streams.map((stream) => ({ stream }));
    const blob = await exportSplats(parts, 'sog', { ...means, credits, onProgress });
    return { files: [{ path: 'splats.sog', blob }], omissions };
  });
}
