import { naming } from '../../formats/format-error.ts';
import { splatLevelsOf } from '../../formats/sog/chunks.ts';
import { readLevelTree } from '../../formats/sog/levels.ts';
import { readSogMeta, sogSplatCount, type SogMeta } from '../../formats/sog/meta.ts';
import { EMPTY_MODEL, type Model } from '../../geometry/models/model.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { AssetContent } from '../../storage/assets.ts';
import { entryOf, fetchSideFile, pathBeside } from './side-files.ts';

function shDegreeOf(meta: SogMeta | undefined): ShDegree {
  if (!meta?.shN) return 0;
  return Math.min(3, (meta.version === 1 ? undefined : meta.shN?.bands) ?? 3) as ShDegree;
}

/** A model that has only the list of its chunks. It reads at most two small files besides the entry. */
export function openStreamed(name: string, content: AssetContent, { signal }: WorkControl = {}): Promise<Model> {
  return naming(name, async () => {
    const tree = await readLevelTree(entryOf(content).blob);
    const pathOf = (file: string): string => pathBeside(content.entry, file);
    const warnings: string[] = [];
    const metaOf = async (file: string): Promise<SogMeta> =>
      readSogMeta((await fetchSideFile(content, pathOf(file), { signal })).blob);
    const coarsest = tree.filenames[Object.values(tree.cells[0].lods).at(-1)!.file];
    const [typical, environment] = await Promise.all([
      tree.shDegree === undefined ? metaOf(coarsest).catch(() => undefined) : undefined,
      tree.environment
        ? metaOf(tree.environment).catch(() => void warnings.push('Its far surroundings could not be read.'))
        : undefined,
    ]);
    signal?.throwIfAborted();
    const shDegree = tree.shDegree ?? shDegreeOf(typical);
    const levels = splatLevelsOf(tree, {
      pathOf,
      shDegree,
      environmentCount: environment ? sogSplatCount(environment) : 0,
    });
    return { ...EMPTY_MODEL, lights: [], cameras: [], levels, upAxis: '-y', warnings };
  });
}
