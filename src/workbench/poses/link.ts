import type { Gpu } from '../../engine/gpu/gpu.ts';
import { Matcher, type MatchKernels } from '../../engine/poses/matcher.ts';
import { findWords } from '../../engine/poses/words.ts';
import type { PairMatches, PhotoPair } from '../../geometry/captures/features.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import { takeTurns } from '../../geometry/work/in-spans.ts';
import { FEW_PHOTOS, PairChooser } from '../../ops/poses/choose-pairs.ts';
import { tellingPairs } from '../../ops/poses/fisheye.ts';
import { workingSide } from '../../ops/poses/lens.ts';
import { kindOf, type MappedPhoto } from '../../ops/poses/photo.ts';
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

export interface Links {
  readonly pairs: VerifiedPair[];
  /** By photo, as `MappedPhoto` has it. */
  readonly fisheyeFocals: (number | undefined)[];
}

function verify(
  team: PoseTeam,
  photos: readonly MappedPhoto[],
  pairs: readonly PairMatches[],
): Promise<VerifiedPair[]>[] {
  return Array.from({ length: Math.ceil(pairs.length / PAIRS_PER_TASK) }, (_, task) => {
    const some = pairs
      .slice(PAIRS_PER_TASK * task, PAIRS_PER_TASK * (task + 1))
      .map((each) => withPoints(photos, each));
    return team.run((tasks) => tasks.verifyPairs(some));
  });
}

async function findFisheyes(
  team: PoseTeam,
  photos: readonly MappedPhoto[],
  pairs: readonly PairMatches[],
): Promise<Links['fisheyeFocals']> {
  const asked = [...tellingPairs(photos, pairs)].map(async ([kind, telling]) => {
    const [some, side] = [telling.map((each) => withPoints(photos, each)), workingSide(photos[telling[0].pair[0]])];
    return [kind, await team.run((tasks) => tasks.fisheyeFocal(some, side))] as const;
  });
  const byKind = new Map(await Promise.all(asked));
  return photos.map((photo) => byKind.get(kindOf(photo)));
}

export const withFisheyes = (photos: readonly MappedPhoto[], focals: Links['fisheyeFocals']): MappedPhoto[] =>
  photos.map((photo, i) => ({ ...photo, fisheyeFocal: focals[i] }));

/** Finds the pairs of photos that overlap. The workers verify one batch while the GPU matches the next. */
export async function linkPhotos(
  photos: readonly MappedPhoto[],
  descriptors: readonly Uint8Array<ArrayBuffer>[],
  { gpu, kernels, team, signal, onProgress }: Linking,
): Promise<Links> {
  const words = photos.length > FEW_PHOTOS ? await findWords(gpu, descriptors, { signal }) : [];
  const chooser = new PairChooser(photos, await team.run((tasks) => tasks.rankByWords(words)));
  const matcher = new Matcher(gpu, kernels, descriptors);
  const hopeful: PairMatches[] = [];
  const match = async (pairs: readonly PhotoPair[], from: number, to: number): Promise<Promise<VerifiedPair[]>[]> => {
    const verifying: Promise<VerifiedPair[]>[] = [];
    let done = 0;
    for await (const batch of matcher.match(pairs, signal)) {
      const some = batch.filter(({ matches }) => matches.length >= MIN_MATCHES);
      hopeful.push(...some);
      verifying.push(...verify(team, photos, some));
      done += batch.length;
      onProgress?.(from + ((to - from) * done) / pairs.length);
    }
    return verifying;
  };
  try {
    const middle = photos.length > FEW_PHOTOS ? 1 - SECOND_ROUND_SHARE : 1;
    const verifying = await match(chooser.first(), 0, middle);
    // Most lenses are ordinary, so the work goes on as if these were, until that is known.
    const asking = findFisheyes(team, photos, hopeful);
    asking.catch(() => undefined);
    const first = (await Promise.all(verifying)).flat();
    const second = (await Promise.all(await match(chooser.more(first), middle, 1))).flat();
    const fisheyeFocals = await asking;
    if (!fisheyeFocals.some(Boolean)) return { pairs: [...first, ...second], fisheyeFocals };
    const [bent, again] = [withFisheyes(photos, fisheyeFocals), [] as Promise<VerifiedPair[]>[]];
    while (hopeful.length > 0) {
      again.push(...verify(team, bent, hopeful.splice(0, PAIRS_PER_TASK)));
      await takeTurns(signal);
    }
    return { pairs: (await Promise.all(again)).flat(), fisheyeFocals };
  } finally {
    matcher.release();
  }
}
