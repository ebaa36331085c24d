import type { Gpu } from '../../engine/gpu/gpu.ts';
import { Matcher, type MatchKernels } from '../../engine/poses/matcher.ts';
import { findWords } from '../../engine/poses/words.ts';
import type { PhotoPair } from '../../geometry/captures/features.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { FEW_PHOTOS, PairChooser } from '../../ops/poses/choose-pairs.ts';
import type { MappedPhoto } from '../../ops/poses/photo.ts';
import type { PoseTeam } from '../../ops/poses/team.ts';
import { MIN_MATCHES, withPoints, type VerifiedPair } from '../../ops/poses/verify.ts';

const PAIRS_PER_TASK = 8;
/** The second round of pairs is chosen from the results of the first, and is about this share of all. */
const SECOND_ROUND_SHARE = 0.4;

export interface Linking extends WorkControl {
  readonly gpu: Gpu;
  readonly kernels: MatchKernels;
  readonly team: PoseTeam;
}

/** Finds the pairs of photos that overlap. The workers verify one batch while the GPU matches the next. */
export async function linkPhotos(
  photos: readonly MappedPhoto[],
  descriptors: readonly Uint8Array<ArrayBuffer>[],
  { gpu, kernels, team, signal, onProgress }: Linking,
): Promise<VerifiedPair[]> {
  const words = photos.length > FEW_PHOTOS ? await findWords(gpu, descriptors, { signal }) : [];
  const chooser = new PairChooser(photos, await team.run((tasks) => tasks.rankByWords(words)));
  const matcher = new Matcher(gpu, kernels, descriptors);
  const verify = async (pairs: readonly PhotoPair[], from: number, to: number): Promise<VerifiedPair[]> => {
    const verifying: Promise<VerifiedPair[]>[] = [];
    let done = 0;
    for await (const batch of matcher.match(pairs, signal)) {
      const hopeful = batch.filter(({ matches }) => matches.length >= MIN_MATCHES);
      while (hopeful.length > 0) {
        const some = hopeful.splice(0, PAIRS_PER_TASK).map((matched) => withPoints(photos, matched));
        verifying.push(team.run((tasks) => tasks.verifyPairs(some)));
      }
      done += batch.length;
      onProgress?.(from + ((to - from) * done) / pairs.length);
    }
    return (await Promise.all(verifying)).flat();
  };
  try {
    const middle = photos.length > FEW_PHOTOS ? 1 - SECOND_ROUND_SHARE : 1;
    const first = await verify(chooser.first(), 0, middle);
    return [...first, ...(await verify(chooser.more(first), middle, 1))];
  } finally {
    matcher.release();
  }
}
