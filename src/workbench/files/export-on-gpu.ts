import type { JobContext } from '../../geometry/work/control.ts';
import { exportObjects } from '../../ops/export-objects.ts';
import type { Exported, ExportTask } from '../../ops/export-task.ts';
import { shownStreams } from '../../ops/shown-streams.ts';
import type { SceneNode } from '../../scene/document.ts';
import { writeFromGpu } from '../splats/on-gpu.ts';
import type { Workbench } from '../workbench.ts';

/** A SOG or an SPZ of the task's objects, which are these nodes. Returns undefined if it must be written from the files. */
export function exportOnGpu(
  workbench: Workbench,
  nodes: readonly SceneNode[],
  { objects, format, options }: ExportTask,
  { signal, onProgress }: JobContext,
): Promise<Exported | undefined> {
  const placed = nodes.map((node, index) => ({ node, transform: objects[index].transform }));
  return writeFromGpu(workbench, placed, signal, async (found, means) => {
    const warnings: string[] = [];
    const described = found.map(({ streams, provenance }, index) => ({
      ...objects[index],
      model: { ...objects[index].model, provenance },
      streams,
    }));
    // Parts that are left out are still on the GPU.
    if (described.some((object) => shownStreams(object.model, object.streams, object).length < object.streams.length))
      return undefined;
    const warn = (message: string): number => warnings.push(message);
    return { blob: await exportObjects(described, format, { ...options, ...means, onProgress, warn }), warnings };
  });
}
