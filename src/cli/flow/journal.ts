/** The finished steps of a flow, in a hidden folder beside its output, so that the same command can go on from them. */
import { createHash } from 'node:crypto';
import { mkdir, readFile, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { version } from '../../../package.json';
import { diskBlob } from '../disk-files.ts';
import { concerning } from '../errors.ts';
import type { DiskFile } from '../inputs.ts';
import type { PutFile } from '../output-folder.ts';
import type { Task } from '../steps/step.ts';

const entrySchema = z.object({ version: z.literal(1), report: z.unknown().optional(), names: z.array(z.string()) });

export interface Kept<Report> {
  readonly files: DiskFile[];
  readonly report: Report;
}

/** Changes with the step, its options, Tessera's version, and the size and the date of any of its files. */
async function keyOf({ step, options, inputs, attached }: Task): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify([version, step.name, options, Object.keys(attached)]));
  for (const { path, diskPath } of [...inputs.map(({ files }) => files), ...Object.values(attached)].flatMap(
    (files) => files ?? [],
  )) {
    const { size, mtimeNs } = await stat(diskPath, { bigint: true });
    hash.update(`${path} ${diskPath} ${size} ${mtimeNs}\n`);
  }
  return hash.digest('hex').slice(0, 32);
}

export class Journal {
  readonly #folder: string;

  constructor(output: string) {
    this.#folder = join(dirname(resolve(output)), `.${basename(resolve(output))}.steps`);
  }

  /**
   * The task's result from an earlier run, if `isUsable` agrees, or else that of `run`. That is given a sink for the files to
   * keep, and a path beside which the task may leave its checkpoints.
   */
  async once<Report>(
    task: Task<Report>,
    run: (put: PutFile, beside: string) => Promise<Report>,
    isUsable = (): Promise<boolean> => Promise.resolve(true),
  ): Promise<Kept<Report>> {
    const base = join(this.#folder, await keyOf(task));
    const kept = async (names: readonly string[], report: unknown): Promise<Kept<Report>> => {
      const files = names.map(async (path, at) => ({
        path,
        diskPath: `${base}.${at}`,
        blob: await diskBlob(`${base}.${at}`),
      }));
      return { files: await Promise.all(files), report: report as Report };
    };
    const earlier = await readFile(`${base}.json`, 'utf8')
      .then((text) => entrySchema.parse(JSON.parse(text)))
      .then(({ names, report }) => kept(names, report))
      .catch(() => undefined);
    if (earlier && (await isUsable())) return earlier;

    await concerning(this.#folder, () => mkdir(this.#folder, { recursive: true }));
    await rm(`${base}.json`, { force: true });
    const names: string[] = [];
    const report = await run((name, content) => {
      const path = `${base}.${names.push(name) - 1}`;
      return concerning(path, () => writeFile(path, content instanceof Blob ? content.stream() : content));
    }, base);
    await writeFile(`${base}.part`, JSON.stringify({ version: 1, report, names }));
    await rename(`${base}.part`, `${base}.json`);
    return kept(names, report);
  }

  remove(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }

  /** It goes if no step is finished, and no checkpoint is in it. */
  async removeIfEmpty(): Promise<void> {
    await rmdir(this.#folder).catch(() => undefined);
  }
}
