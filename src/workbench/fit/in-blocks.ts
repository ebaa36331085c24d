/** A fit in blocks, one after another in this page. Its result is a streamed scene, so it need never fit the GPU whole. */
import { sha256 } from 'hash-wasm';
import { captureName } from '../../formats/capture/recognise.ts';
import { fitSettings } from '../../geometry/captures/fit-settings.ts';
import { MAX_BLOCKS } from '../../geometry/captures/site.ts';
import { UPRIGHT } from '../../geometry/captures/sparse-model.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { isClutter } from '../../ops/group-files.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { FitCheckpoint } from '../../storage/fit-checkpoints.ts';
import { SiteStages } from '../../storage/site-stages.ts';
import { addLoaded } from '../add-asset.ts';
import { posedCapture } from '../poses/posed-capture.ts';
import { writeLevels } from '../splats/write-levels.ts';
import type { Workbench } from '../workbench.ts';
import type { FitOptions, FitReport } from './fit.ts';
import { standingRotation } from './node.ts';
import { fitBlock, fitCoarse, scoreSite, type StageOptions } from './site-stages.ts';

const PLY = 'block.ply';

export async function fitInBlocks(
  workbench: Workbench,
  given: readonly SourceFile[],
  { blocks: count, name: named, keepCoordinates, ...wanted }: FitOptions & { readonly blocks: number },
  rotation?: quat.Quat,
): Promise<FitReport> {
  if (!(Number.isInteger(count) && count >= 2 && count <= MAX_BLOCKS))
    throw new RangeError(`blocks must be a whole number from 2 to ${MAX_BLOCKS}.`);
  fitSettings(wanted);
  const [startMs, dropped] = [performance.now(), given.filter(({ path }) => !isClutter(path))];
  const name = named ?? captureName(dropped);
  const { files, isFound, warnings } = await posedCapture(workbench, dropped, { name });

  const work = async (context: JobContext): Promise<FitReport> => {
    const capture = await runInWorker('capture', { files, name }, { signal: context.signal });
    const settings = fitSettings(wanted, capture.photos.length);
    const photos = capture.photos.map(({ name: photo, worldFromView, blob }) => [photo, worldFromView, blob.size]);
    const kept = new SiteStages(await sha256(JSON.stringify([settings, count, photos])), (cause) =>
      workbench.jobs.alert(
        `${name}: a reload would lose the finished blocks, since they could not be saved (${cause}).`,
        'warning',
      ),
    );
    const steps = splitJob(context, [4, ...Array<number>(count).fill(4), 1, count]);
    const stage = <Result>(index: number, run: (options: StageOptions) => Promise<Result>): Promise<Result> =>
      kept.once(`stage ${index}`, async () => {
        const resume = await kept.get<FitCheckpoint & { stage: number }>('checkpoint');
        const onCheckpoint = (checkpoint: FitCheckpoint): Promise<void> =>
          kept.put('checkpoint', { ...checkpoint, stage: index });
        return run({
          ...steps[index],
          name,
          files,
          onCheckpoint,
          resume: resume?.stage === index ? resume : undefined,
        });
      });

    const coarse = await stage(0, (options) => fitCoarse(workbench, settings, count, options));
    const blocks: Blob[] = [];
    for (let index = 0; index < count; index++) {
      const { splats } = await stage(1 + index, async (options) => ({
        splats: await fitBlock(workbench, coarse, index, options),
      }));
      if (splats) blocks.push(splats);
    }
    const score = await stage(1 + count, (options) => scoreSite(workbench, coarse.site, blocks, options));

    const levels: SourceFile[] = [];
    const sources = blocks.map((blob) => ({
      source: { assets: [{ name, entry: PLY, files: [{ path: PLY, blob }] }] },
      transform: IDENTITY,
    }));
    const all = [...warnings, ...coarse.warnings];
    const output = {
      axes: 'file' as const,
      put: (file: SourceFile): void => void levels.push(file),
      warn: (message: string): number => all.push(message),
    };
    await writeLevels((await workbench.runtime.engine()).gpu, sources, output, steps.at(-1)!);
    const content = { entry: levels.at(-1)!.path, files: levels };
    const loaded = await workbench.runtime.models.load(name, content, { signal: context.signal, onProgress() {} });
    const standing = rotation ?? (keepCoordinates ? quat.IDENTITY : isFound ? UPRIGHT : standingRotation(capture));
    const node = addLoaded(workbench, content, loaded, { label: `Fit ${name}`, node: { name, rotation: standing } });
    // The stages stand in for the result until the scene is saved.
    void workbench.jobs.idle().then(() => (workbench.session.getState().save === 'failed' ? undefined : kept.clear()));
    const stepCount = coarse.site.blocks.reduce((sum, block) => sum + block.steps, coarse.steps);
    return { node, ...score, steps: stepCount, seconds: (performance.now() - startMs) / 1000, warnings: all };
  };
  return workbench.jobs.run(`Fitting ${name} in ${count} blocks`, work, { subject: name });
}
