import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { LEVELS_ENTRY } from '../formats/sog/write-levels.ts';
import { writeFolder, type FolderOutput, type PutFile } from './output-folder.ts';

/** The `lod-meta.json` in a folder, and the folders LEVEL_PART that it lists. */
async function earlierLevels(folder: string): Promise<string[]> {
  const json: unknown = await readFile(join(folder, LEVELS_ENTRY), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  const listed = z.object({ filenames: z.array(z.string()) }).safeParse(json).data?.filenames;
  return listed ? [LEVELS_ENTRY, ...listed.flatMap((path) => /^\d+_\d+(?=\/meta\.json$)/.exec(path) ?? [])] : [];
}

/** Has `fill` write a streamed SOG at `path`, in the place of an earlier one. */
export function writeLevelsAt<Result>(
  path: string,
  inputs: FolderOutput['inputs'],
  fill: (put: PutFile) => Promise<Result>,
): Promise<Result> {
  const folder = dirname(path);
  return writeFolder({ folder, entry: LEVELS_ENTRY, inputs, earlier: () => earlierLevels(folder) }, fill);
}
