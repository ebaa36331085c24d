import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { LEVELS_ENTRY } from '../../formats/sog/write-levels.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import { findInputs } from '../inputs.ts';
import { writeFolder } from '../output-folder.ts';
import { progress, warn } from '../terminal.ts';
import { chooseFiles } from './open-in-page.ts';
import { progressFrom } from './page-progress.ts';
import { withSession } from './session.ts';

export interface LevelsSettings {
  readonly transform: Mat4;
  readonly shares?: readonly number[];
  readonly steps?: number;
  readonly maxShDegree?: ShDegree;
}

/** The `lod-meta.json` in a folder, and the folders LEVEL_PART that it lists. */
async function earlierLevels(folder: string): Promise<string[]> {
  const json: unknown = await readFile(join(folder, LEVELS_ENTRY), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  const listed = z.object({ filenames: z.array(z.string()) }).safeParse(json).data?.filenames;
  return listed ? [LEVELS_ENTRY, ...listed.flatMap((path) => /^\d+_\d+(?=\/meta\.json$)/.exec(path) ?? [])] : [];
}

/** Writes files as one streamed SOG at `path`. Each of its files goes to disk as soon as the page has it. */
export async function convertToLevels(names: readonly string[], path: string, settings: LevelsSettings): Promise<void> {
  const [inputs, folder] = [await findInputs(names), dirname(path)];
  const output = { folder, entry: LEVELS_ENTRY, inputs, earlier: () => earlierLevels(folder) };
  const warnings = await writeFolder(output, (put) =>
    withSession(names, async (session) => {
      const { page } = session;
      const onProgress = await progressFrom(page, `Writing ${path}`);
      const chosen: Awaited<ReturnType<typeof chooseFiles>>[] = [];
      for (const { files } of inputs) chosen.push(await chooseFiles(page, files));
      return session.receiveFiles(put, (url) =>
        page
          .evaluate(
            async ({ chosen, settings: { transform, ...settings }, url, onProgress }) => {
              const sources = chosen.map((files) => ({ files, transform }));
              const { warnings } = await window.tessera.exportLevels(sources, {
                ...settings,
                onProgress,
                async onFile({ path, blob }) {
                  if (!(await fetch(url + path, { method: 'PUT', body: blob })).ok)
                    throw new Error(`${path} was not saved`);
                },
              });
              return warnings;
            },
            { chosen, settings, url, onProgress },
          )
          .finally(() => progress('')),
      );
    }),
  );
  warn(path, ...warnings);
}
