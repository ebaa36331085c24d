/** `lod-meta.json`: a tree of cells, each with its splats at several levels of detail, in SOGs that it lists. */
import { z } from 'zod';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { checkShape, readJson } from '../bytes/json.ts';
import { quote, refuse } from '../format-error.ts';
import type { ReadContext } from '../reader.ts';

const whole = z.number().int().nonnegative();
const corner = z.tuple([z.number(), z.number(), z.number()]);
/** What only helps to stream is passed over if it is malformed. */
const box = z.object({ min: corner, max: corner }).optional().catch(undefined);
const lodMeta = z.object({
  filenames: z.array(z.string()),
  environment: z.string().nullish(),
  tree: z.unknown(),
  core: box,
  shDegree: z.literal([0, 1, 2, 3]).optional().catch(undefined),
});
const lodNode = z.object({
  children: z.array(z.unknown()).optional(),
  bound: box,
  core: box,
  errors: z.array(z.number().nonnegative()).optional().catch(undefined),
  lods: z
    .record(z.string().regex(/^\d+$/), z.object({ file: whole, offset: whole.catch(0), count: whole.catch(0) }))
    .optional(),
});

type LodNode = z.infer<typeof lodNode>;

/** A node of the tree that has splats. `lods` and `errors` are by the number of the level. */
export type Cell = Omit<LodNode, 'children'> & Required<Pick<LodNode, 'lods'>>;

export type LevelTree = Omit<z.infer<typeof lodMeta>, 'tree'> & { readonly cells: readonly Cell[] };

export interface Level {
  readonly number: number;
  /** Its SOGs, and that of the far surroundings if there is one. */
  readonly paths: readonly string[];
}

export async function readLevelTree(blob: Blob): Promise<LevelTree> {
  const what = 'a valid list of SOG levels';
  const { tree, ...head } = checkShape(await readJson(blob), lodMeta, what);
  const cells: Cell[] = [];
  for (const nodes = [tree]; nodes.length > 0;) {
    const { children = [], lods = {}, ...node } = checkShape(nodes.pop(), lodNode, what);
    for (const child of children.toReversed()) nodes.push(child);
    const stray = Object.values(lods).find(({ file }) => file >= head.filenames.length);
    if (stray) refuse(`its tree names file ${stray.file}, but it lists only ${head.filenames.length}`);
    if (Object.keys(lods).length > 0) cells.push({ ...node, lods });
  }
  if (cells.length === 0) refuse('it lists no levels of detail');
  return { ...head, cells };
}

/** From the finest to the coarsest. There is at least one. */
export function levelsOf({ filenames, environment, cells }: LevelTree): Level[] {
  const levels = new Map<number, Set<number>>();
  for (const [key, { file }] of cells.flatMap(({ lods }) => Object.entries(lods))) {
    levels.set(Number(key), (levels.get(Number(key)) ?? new Set<number>()).add(file));
  }
  return Array.from(levels, ([number, files]) => {
    const paths = [...files].sort((a, b) => a - b).map((file) => filenames[file]);
    return { number, paths: [...new Set(environment ? [...paths, environment] : paths)] };
  }).sort((a, b) => a.number - b.number);
}

/** The SOGs of the finest level that is all there. */
export async function finestLevel(
  file: SourceFile,
  context: Pick<ReadContext, 'files' | 'warn'>,
): Promise<SourceFile[]> {
  const levels = levelsOf(await readLevelTree(file.blob));
  const find = (path: string): SourceFile | undefined => context.files.find(file, { path });
  const level = levels.find(({ paths }) => paths.every(find));
  if (!level) refuse(`${quote(levels[0].paths.find((path) => !find(path))!)} is missing; open the whole folder`);
  if (level !== levels[0])
    context.warn(`This is level of detail ${level.number}; the files of the finer ones are not here.`);
  return level.paths.map((path) => find(path)!);
}
