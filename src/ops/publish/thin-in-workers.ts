import { naming } from '../../formats/format-error.ts';
import { writeZip } from '../../formats/zip/write-zip.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { SplatSource } from '../edit-splats-task.ts';
import { runInWorker } from '../worker/pool.ts';
import type { CleanAsset } from './clean-copy.ts';
import { asSogParts } from './sog-parts.ts';

/**
 * Bakes an object whose files are SOGs, and whose edits only remove splats, with a worker for each part. Returns undefined
 * for any other object.
 */
export function thinInWorkers(
  { assets, edits }: SplatSource,
  { signal, onProgress }: WorkControl,
): Promise<CleanAsset | undefined> {
  return naming(assets[0].name, async () => {
    const parts =
      edits?.steps.every(({ kind }) => kind === 'crop') && (await runInWorker('sogParts', assets, { signal }));
    if (!edits || !parts) return undefined;
    const total = parts.reduce((sum, { count }) => sum + count, 0);
    let [end, done] = [0, 0];
    const thinning = parts.map(async (part): Promise<SourceFile[]> => {
      end += part.count;
      const task = { part, edits, before: end - part.count, after: total - end };
      const files = await runInWorker('thinSog', task, { signal, isPart: true });
      onProgress?.((done += part.count) / total);
      return files;
    });
    const sogs = (await Promise.all(thinning)).filter(({ length }) => length > 0);
    const files = sogs.length === 1 ? [{ path: 'splats.sog', blob: await writeZip(sogs[0]) }] : asSogParts(sogs);
    return { files, omissions: [] };
  });
}
