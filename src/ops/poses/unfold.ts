/**
 * A subject that looks the same from two sides can fold a model onto itself. This joins the posed photos anew, by their
 * rotations alone: first through the pairs that surely show one place, and then group to group, by what all the pairs
 * between two groups say for each way of joining them.
 */
import { sequence } from '../../geometry/maths/arrays.ts';
import * as mat3 from '../../geometry/maths/mat3.ts';
import { cellsCovered } from './coverage.ts';
import type { Pose } from './lens.ts';
import type { MappedPhoto } from './photo.ts';
import type { Reconstruction } from './reconstruction.ts';
import { resectFrom } from './resect.ts';
import { Surroundings } from './surroundings.ts';
import { fitsModel } from './trusted-pairs.ts';
import type { VerifiedPair } from './verify.ts';

/**
 * Evidence is about the logarithm of the odds that a pair shows one place. This is it by the matches that the pair has in
 * its surroundings, of which one or two may fit by chance. What is below zero counts only if there was much there to match.
 */
const BY_SHARED = [-1.3, -0.3, 1, 2.5, 4, 6];
const AMPLE_EXPECTED = 8;
/** Matches that cover more cells of `cellsCovered` than this are not on one small thing. */
const [WIDE_COVERAGE, CELLS_PER_EVIDENCE] = [20, 3];
/**
 * The evidence for photos that follow each other, where the names give their order. It is not sure by itself, since
 * whoever took them may have gone on from the other side.
 */
const ORDER_EVIDENCE = 5;
/** The names give the order only if this share of the photos match their successor, with this evidence against chance. */
const [ORDERED_SHARE, LEAST_IF_ORDERED] = [0.8, 8];
const SURE = 6;
/** What joining two groups needs, with and without a sign that the subject repeats. */
const [LEAST_IF_REPEATING, LEAST_OTHERWISE] = [2, -4];
/** The subject repeats if this share of the pairs contradict the model. */
const REPEATING_SHARE = 0.03;
const SAME_TURN_COSINE = Math.cos((35 * Math.PI) / 180);

interface Link {
  readonly verified: VerifiedPair;
  /** Where the pair puts its second photo, if the first stays as the model has it. */
  readonly pose: Pose;
  /** From the first camera's axes to the second's. */
  readonly turn: mat3.Mat3;
  readonly shared: number;
  /** Leaving out what is missing from the surroundings, which takes long to work out. */
  readonly support: number;
  evidence?: number;
}

export interface Unfolded {
  /** The pairs to build the model from again. */
  readonly pairs: VerifiedPair[];
  /** The photos that might show either side. */
  readonly unsure: ReadonlySet<number>;
}

const isSameTurn = (a: mat3.Mat3, b: mat3.Mat3): boolean =>
  a.reduce((trace, value, i) => trace + value * b[i], 0) > 1 + 2 * SAME_TURN_COSINE;

const turnBetween = (from: mat3.Mat3, to: mat3.Mat3): mat3.Mat3 => mat3.multiply(to, mat3.transpose(from));

/** Photos whose rotations are known against each other. */
class Groups {
  /** By photo, from its group's axes to its camera's. */
  readonly rotations: mat3.Mat3[];
  /** By photo. A group has one list. */
  readonly members: number[][];

  constructor(count: number) {
    this.rotations = Array<mat3.Mat3>(count).fill(mat3.IDENTITY);
    this.members = Array.from(sequence(count), (photo) => [photo]);
  }

  areApart({ verified: { pair } }: Link): boolean {
    return this.members[pair[0]] !== this.members[pair[1]];
  }

  /** From the axes of `group`, which holds one of the link's photos, to those of the other photo's group. */
  alignment({ verified: { pair }, turn }: Link, group: readonly number[]): mat3.Mat3 {
    const onward = mat3.multiply(mat3.transpose(this.rotations[pair[1]]), mat3.multiply(turn, this.rotations[pair[0]]));
    return this.members[pair[0]] === group ? onward : mat3.transpose(onward);
  }

  join(link: Link): void {
    const [kept, moved] = link.verified.pair.map((photo) => this.members[photo]).sort((a, b) => b.length - a.length);
    const alignment = this.alignment(link, kept);
    for (const photo of moved) {
      this.rotations[photo] = mat3.multiply(this.rotations[photo], alignment);
      this.members[photo] = kept;
      kept.push(photo);
    }
  }
}

const follows = ({ pair }: VerifiedPair): boolean => pair[1] - pair[0] === 1;

/** Whether most photos match their successor, and far more of them than would if they were shuffled. */
function areInOrder(photoCount: number, pairs: readonly VerifiedPair[]): boolean {
  const [steps, matched] = [photoCount - 1, pairs.filter(follows).length];
  const [share, byChance] = [matched / steps, pairs.length / ((photoCount * steps) / 2)];
  const missed = matched < steps ? (steps - matched) * Math.log((1 - share) / (1 - byChance)) : 0;
  return share >= ORDERED_SHARE && matched * Math.log(share / byChance) + missed >= LEAST_IF_ORDERED;
}

function linksOf(
  scene: Reconstruction,
  photos: readonly MappedPhoto[],
  pairs: readonly VerifiedPair[],
  misfits: ReadonlySet<VerifiedPair>,
  surroundings: Surroundings,
): Link[] {
  const isOrdered = areInOrder(photos.length, pairs);
  return pairs.flatMap((verified) => {
    const [first, second] = verified.pair.map((photo) => scene.poses[photo]);
    if (!first || !second) return [];
    const pose = misfits.has(verified) ? resectFrom(scene, photos, verified) : second;
    if (!pose) return [];
    const shared = surroundings.shared(scene, verified, pose);
    const support =
      Math.max(0, BY_SHARED[shared] ?? SURE + Math.log(shared / (BY_SHARED.length - 1))) +
      Math.max(0, cellsCovered(photos, verified) - WIDE_COVERAGE) / CELLS_PER_EVIDENCE +
      (isOrdered && follows(verified) ? ORDER_EVIDENCE : 0);
    return { verified, pose, turn: turnBetween(first.rotation, pose.rotation), shared, support };
  });
}

/** The best supported way of joining any two groups. Where two ways compete, only the lead of the better one counts. */
function bestJoin(
  groups: Groups,
  links: readonly Link[],
  evidenceOf: (link: Link) => number,
  least: (smaller: number) => number,
): Link | undefined {
  const between = new Map<number, Link[]>();
  for (const link of links) {
    const [[a], [b]] = link.verified.pair.map((photo) => groups.members[photo]);
    const key = Math.min(a, b) * groups.members.length + Math.max(a, b);
    if (!between.get(key)?.push(link)) between.set(key, [link]);
  }
  let [best, most] = [undefined as Link | undefined, -Infinity];
  for (const crossing of between.values()) {
    const [group, other] = crossing[0].verified.pair.map((photo) => groups.members[photo]);
    const ways: { link: Link; alignment: mat3.Mat3; evidence: number; support: number }[] = [];
    for (const link of crossing) {
      const alignment = groups.alignment(link, group);
      const way = ways.find((each) => isSameTurn(each.alignment, alignment));
      if (!way) ways.push({ link, alignment, evidence: evidenceOf(link), support: link.support });
      else [way.evidence, way.support] = [way.evidence + evidenceOf(link), way.support + link.support];
    }
    const [first, second] = ways.sort((a, b) => b.evidence - a.evidence);
    // Many weak pairs against one way speak for the other.
    const lead = second ? (first.evidence - second.evidence) / 2 : first.evidence;
    if (lead > most && Math.min(lead, first.support) >= least(Math.min(group.length, other.length)))
      [best, most] = [first.link, lead];
  }
  return best;
}

/** Returns undefined if the model is as the evidence has it. */
export function unfold(
  scene: Reconstruction,
  photos: readonly MappedPhoto[],
  pairs: readonly VerifiedPair[],
): Unfolded | undefined {
  const surroundings = new Surroundings(photos, pairs);
  const posedPairs = pairs.filter(({ pair }) => scene.poses[pair[0]] && scene.poses[pair[1]]);
  const misfits = new Set(posedPairs.filter((verified) => !fitsModel(scene, photos, verified)));
  const links = linksOf(scene, photos, pairs, misfits, surroundings).sort((a, b) => b.support - a.support);
  const evidenceOf = (link: Link): number => {
    const against = Math.min(0, BY_SHARED[link.shared] ?? 0);
    const expected = (): number => surroundings.expected(scene, link.verified.pair, link.pose);
    return (link.evidence ??= link.support + (against && against * Math.min(1, expected() / AMPLE_EXPECTED)));
  };

  const joined = (least: (smaller: number) => number): [Groups, open: Link[]] => {
    const groups = new Groups(photos.length);
    for (const link of links) if (link.support >= SURE && groups.areApart(link)) groups.join(link);
    for (let open = links; ;) {
      open = open.filter((link) => groups.areApart(link));
      const link = bestJoin(groups, open, evidenceOf, least);
      if (!link) return [groups, open];
      groups.join(link);
    }
  };
  // Doubt leaves photos out only where there is a sign of something that repeats: pairs that contradict the model, photos
  // that match on a small part of all that they show, or groups that would stand in one place and see other surroundings.
  const isContradicted = misfits.size > Math.max(1, REPEATING_SHARE * posedPairs.length);
  const isSubjectSmall =
    scene.posed.filter((photo) => surroundings.outweighSubject(photo)).length > scene.posed.length / 2;
  const lenient =
    isContradicted || isSubjectSmall ? undefined : joined((smaller) => (smaller === 1 ? -Infinity : LEAST_OTHERWISE));
  const [groups, open] = lenient?.[1].length === 0 ? lenient : joined(() => LEAST_IF_REPEATING);

  const largest = groups.members.reduce((a, b) => (b.length > a.length ? b : a));
  const doubted = new Set(open.flatMap(({ verified }) => verified.pair.map((photo) => groups.members[photo])));
  const unsure = new Set([...doubted].filter((group) => group !== largest).flat());
  const modelFromGroup = (photo: number): mat3.Mat3 =>
    mat3.multiply(mat3.transpose(scene.poses[photo]!.rotation), groups.rotations[photo]);
  if (unsure.size === 0 && largest.every((photo) => isSameTurn(modelFromGroup(photo), modelFromGroup(largest[0]))))
    return undefined;
  const kept = links.filter(
    ({ verified: { pair }, turn }) =>
      pair.every((photo) => groups.members[photo] === largest) &&
      isSameTurn(turn, turnBetween(groups.rotations[pair[0]], groups.rotations[pair[1]])),
  );
  return { pairs: kept.map(({ verified }) => verified), unsure };
}
