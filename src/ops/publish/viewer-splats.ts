/** Splats as streamed SOG of one level, which needs no GPU. */
import { naming } from '../../formats/format-error.ts';
import { readSogMeta, sogTextureNames } from '../../formats/sog/meta.ts';
import { describeLevels, sogPathOf, type LeafRun } from '../../formats/sog/write-levels.ts';
import { baseName, type AssetFiles } from '../../formats/source.ts';
import type { Team } from '../../formats/team/team.ts';
import { listZip } from '../../formats/zip/directory.ts';
import { unzipAll } from '../../formats/zip/unzip.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { translation } from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import {
  SPLATS_PER_BLOCK,
  SPLATS_PER_PAGE,
  type ShDegree,
  type SplatBlock,
  type SplatStream,
} from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { openSplatSource, type SplatSource } from '../edit-splats-task.ts';
import { exportSplats } from '../export-splats.ts';
import { cleanAsset } from './clean-asset.ts';
import type { Omission } from './clean-copy.ts';
import { removeLocalPaths } from './local-paths.ts';
import { filesWorthOf } from './splat-groups.ts';
import { sogPartsOf } from './thin-sog.ts';
import { originFor, type ViewerAsset } from './viewer-asset.ts';

export interface SplatsTask {
  readonly source: SplatSource;
  /** Of the splats' centres, without the outermost. */
  readonly core: bounds.Bounds;
  readonly shDegree: ShDegree;
}

/** A SOG's `meta.json`, and then its pictures, by the names that it gives them. */
type Sog = readonly SourceFile[];

/** Returns undefined unless the asset is nothing but SOGs that the viewer reads as they are. */
async function ownSogs(asset: AssetFiles): Promise<Sog[] | undefined> {
  const [parts, sogs] = [await sogPartsOf([asset]), [] as Sog[]];
  for (const { description, textures, count } of parts ?? []) {
    const meta = await readSogMeta(description.blob);
    const names = sogTextureNames(meta);
    if (meta.version === 1 || count > SPLATS_PER_PAGE || names.some((name) => name !== baseName(name)))
      return undefined;
    const pictures = textures.map((blob, at) => ({ path: names[at], blob }));
    if (count > 0) sogs.push([{ ...description, path: 'meta.json' }, ...pictures]);
  }
  return parts && sogs;
}

/** Groups of streams, each with at most a page of splats. A group's blocks must be read before the next is asked for. */
async function* inPages(streams: readonly SplatStream[]): AsyncGenerator<SplatStream[]> {
  let [group, room] = [[] as SplatStream[], SPLATS_PER_PAGE];
  for (const stream of streams) {
    if (stream.count > room && group.length > 0) {
      yield group;
      [group, room] = [[], SPLATS_PER_PAGE];
    }
    if (stream.count <= room) {
      group.push(stream);
      room -= stream.count;
      continue;
    }
    let [blocks, count] = [[] as SplatBlock[], 0];
    for await (const block of stream.blocks) {
      blocks.push(block);
      if ((count += block.count) <= SPLATS_PER_PAGE - SPLATS_PER_BLOCK) continue;
      yield [{ ...stream, count, blocks }];
      [blocks, count] = [[], 0];
    }
    if (count > 0) yield [{ ...stream, count, blocks }];
  }
  if (group.length > 0) yield group;
}

async function runOf([{ blob }]: Sog, file: number): Promise<LeafRun> {
  const meta = await readSogMeta(blob);
  if (meta.version === 1) throw new RangeError('the viewer reads no SOG of version 1');
  const [min, max] = [meta.means.mins, meta.means.maxs].map((logs) => {
    const [x, y, z] = logs.map((value) => Math.sign(value) * Math.expm1(Math.abs(value)));
    return [x, y, z] as const;
  });
  const splatSize = Math.exp(Math.max(...meta.scales.codebook.map((value) => value ?? -Infinity)));
  const reach: vec3.Vec3 = [2 * splatSize, 2 * splatSize, 2 * splatSize];
  const bound = { min: vec3.subtract(min, reach), max: vec3.add(max, reach) };
  return { file, offset: 0, count: meta.count, core: { min, max }, bound, splatSize };
}

async function asOneLevel(sogs: readonly Sog[], { core, shDegree }: Omit<SplatsTask, 'source'>): Promise<SourceFile[]> {
  if (sogs.length === 0) return [];
  const children = await Promise.all(sogs.map(async (sog, file) => ({ runs: [await runOf(sog, file)] })));
  return [
    describeLevels({ tree: { children }, filenames: sogs.map((_, part) => sogPathOf(0, part)), core, shDegree }),
    ...sogs.flatMap((sog, part) => sog.map(({ path, blob }) => ({ path: sogPathOf(0, part, path), blob }))),
  ];
}

/** SOGs without edits keep their very bytes, and a streamed one its levels. Meshes are left out. */
export function splatsForViewer(
  { source, ...about }: SplatsTask,
  onProgress?: (share: number) => void,
  team?: Team,
): Promise<ViewerAsset> {
  const [asset] = source.assets;
  return naming(asset.name, async () => {
    const isPlain = source.assets.length === 1 && !source.edits && !source.showing;
    if (isPlain && asset.options?.streamed) return { ...(await cleanAsset(asset)), isStreamed: true };
    if (isPlain && (await ownSogs(asset))) {
      const { files, omissions } = await cleanAsset(asset);
      const sogs = await ownSogs({ name: asset.name, entry: files[0].path, files });
      if (sogs) return { files: await asOneLevel(sogs, about), omissions, isStreamed: true };
    }

    const { streams, provenance: { credits } = {} } = await openSplatSource(source, team);
    const omissions: Omission[] = removeLocalPaths(credits) ? ['local paths'] : [];
    const origin = originFor(about.core);
    const transform = translation(vec3.scale(origin ?? [0, 0, 0], -1));
    const [sogs, total] = [[] as Sog[], streams.reduce((sum, { count }) => sum + count, 0)];
    let done = 0;
    for (const alike of filesWorthOf(streams, 'sog')) {
      for await (const group of inPages(alike)) {
        const count = group.reduce((sum, stream) => sum + stream.count, 0);
        const parts = group.map((stream) => ({ stream, transform }));
        const zip = await exportSplats(parts, 'sog', {
          credits,
          team,
          onProgress: (share) => onProgress?.((done + share * count) / total),
        });
        done += count;
        // Its description comes last.
        sogs.push((await unzipAll(zip, await listZip(zip))).toReversed());
      }
    }
    const files = await asOneLevel(sogs, { ...about, core: bounds.transform(about.core, transform) });
    return { files, omissions, isStreamed: true, origin };
  });
}
