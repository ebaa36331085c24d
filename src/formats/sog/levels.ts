/** `lod-meta.json`: a tree of cells, each with its splats at several levels of detail, in SOGs that it lists. */
import { z } from 'zod';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { checkShape, readJson } from '../bytes/json.ts';
import { quote, refuse } from '../format-error.ts';
import type { ReadContext } from '../reader.ts';

const whole = z.number().int().nonnegative();
const lodMeta = z.object({ filenames: z.array(z.string()), environment: z.string().nullish(), tree: z.unknown() });
const lodNode = z.object({
  children: z.array(z.unknown()).optional(),
  lods: z.record(z.string().regex(/^\d+$/), z.object({ file: whole, count: whole.catch(0) })).optional(),
});

/** A level to show first has at most this share of the finest one's splats, and at most so many. */
const [GLIMPSE_SHARE, GLIMPSE_SPLATS] = [1 / 8, 300_000];

export interface Level {
  readonly number: number;
  readonly splats: number;
  /** Its SOGs, and that of the far surroundings if there is one. */
  readonly paths: readonly string[];
}

/** From the finest to the coarsest. There is at least one. */
export async function readLevels(blob: Blob): Promise<Level[]> {
  const what = 'a valid list of SOG levels';
  const { filenames, environment, tree } = checkShape(await readJson(blob), lodMeta, what);
  const levels = new Map<number, { splats: number; files: Set<number> }>();
  for (const nodes = [tree]; nodes.length > 0;) {
    const { children = [], lods = {} } = checkShape(nodes.pop(), lodNode, what);
    for (const child of children) nodes.push(child);
    for (const [key, { file, count }] of Object.entries(lods)) {
      if (file >= filenames.length) refuse(`its tree names file ${file}, but it lists only ${filenames.length}`);
      const { splats, files } = levels.get(Number(key)) ?? { splats: 0, files: new Set<number>() };
      levels.set(Number(key), { splats: splats + count, files: files.add(file) });
    }
  }
  if (levels.size === 0) refuse('it lists no levels of detail');
  return Array.from(levels, ([number, { splats, files }]) => {
    const paths = [...files].sort((a, b) => a - b).map((file) => filenames[file]);
    return { number, splats, paths: [...new Set(environment ? [...paths, environment] : paths)] };
  }).sort((a, b) => a.number - b.number);
}

/** The level to show while the finest is on its way. */
export function glimpseOf([finest, ...coarser]: readonly Level[]): Level | undefined {
  const most = Math.min(GLIMPSE_SPLATS, GLIMPSE_SHARE * finest.splats);
  return coarser.find(({ splats }) => splats <= most) ?? coarser.at(-1);
}

/** The SOGs of the finest level that is all there. */
export async function finestLevel(
  file: SourceFile,
  context: Pick<ReadContext, 'files' | 'warn'>,
): Promise<SourceFile[]> {
  const levels = await readLevels(file.blob);
  const find = (path: string): SourceFile | undefined => context.files.find(file, { path });
  const level = levels.find(({ paths }) => paths.every(find));
  if (!level) refuse(`${quote(levels[0].paths.find((path) => !find(path))!)} is missing; open the whole folder`);
  if (level !== levels[0])
    context.warn(`This is level of detail ${level.number}; the files of the finer ones are not here.`);
  return level.paths.map((path) => find(path)!);
}
