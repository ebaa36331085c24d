/** Chooses which photos to match: a fixed number of partners for each, so that the work grows as the capture does. */
import type { PairMatches, PhotoPair } from '../../geometry/captures/features.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { metresFromGps } from './gps.ts';
import { linkedGroups } from './groups.ts';
import type { PhotoFacts } from '../../geometry/captures/photo-facts.ts';

/** Up to this many photos, every pair is matched. */
export const FEW_PHOTOS = 26;
/** How many partners each way of choosing gives a photo. */
const PARTNERS = { order: 2, gps: 4, looks: 6, friends: 6, stranded: 24 };
/** A word that more photos have votes only for this many of them. */
const VOTES_PER_WORD = 48;
const GPS_CANDIDATES = 128;
const WELL_LINKED = 3;

const bestFirst = (scores: ReadonlyMap<number, number>): number[] =>
  [...scores].sort((a, b) => b[1] - a[1]).map(([photo]) => photo);

/** For each photo, others in order of how many rare words they share with it, through an inverted index. */
export function rankByWords(words: readonly Uint32Array[]): number[][] {
  const distinct = words.map((list) => [...new Set(list)]);
  const photosWithWord: number[][] = [];
  distinct.forEach((list, photo) => list.forEach((word) => (photosWithWord[word] ??= []).push(photo)));
  const weightOf = (word: number): number => Math.log(words.length / photosWithWord[word].length) ** 2;
  const norms = distinct.map((list) => Math.sqrt(list.reduce((sum, word) => sum + weightOf(word), 1e-9)));
  const votes = new Float64Array(words.length);
  return distinct.map((list, photo) => {
    const voted: number[] = [];
    for (const word of list) {
      const [others, weight] = [photosWithWord[word], weightOf(word) + 1e-9];
      const step = Math.ceil(others.length / VOTES_PER_WORD);
      for (let i = word % step; i < others.length; i += step) {
        if (votes[others[i]] === 0) voted.push(others[i]);
        votes[others[i]] += (step * weight) / norms[others[i]];
      }
    }
    const ranked = voted.filter((other) => other !== photo).sort((a, b) => votes[b] - votes[a]);
    for (const other of voted) votes[other] = 0;
    return ranked;
  });
}

/** For each photo with GPS, others in order of distance, of those that are near it along the capture's longer side. */
function rankByGps(photos: readonly PhotoFacts[]): Map<number, number[]> {
  const places = metresFromGps(photos);
  const extent = (axis: number): number => {
    const values = [...places.values()].map((place) => place[axis]);
    return Math.max(...values) - Math.min(...values);
  };
  const axis = extent(0) > extent(2) ? 0 : 2;
  const sorted = [...places].sort((a, b) => a[1][axis] - b[1][axis]);
  return new Map(
    sorted.map(([photo, place], i) => {
      const near = sorted.slice(Math.max(0, i - GPS_CANDIDATES / 2), i + GPS_CANDIDATES / 2);
      return [photo, bestFirst(new Map(near.map(([other, there]) => [other, -vec3.distance(place, there)])))];
    }),
  );
}

export class PairChooser {
  readonly #photos: readonly PhotoFacts[];
  readonly #lookalikes: readonly (readonly number[])[];
  readonly #tried = new Set<number>();

  /** The photos are in the order in which they were taken. Few photos need no `lookalikes`; see `rankByWords`. */
  constructor(photos: readonly PhotoFacts[], lookalikes: readonly (readonly number[])[]) {
    this.#photos = photos;
    this.#lookalikes = lookalikes;
  }

  /** The pairs that are near in order, in place or in looks. */
  first(): PhotoPair[] {
    const { length } = this.#photos;
    const reach = length <= FEW_PHOTOS ? length : PARTNERS.order;
    const following = (photo: number): number[] =>
      Array.from({ length: Math.min(reach, length - 1 - photo) }, (_, i) => photo + 1 + i);
    const nearby = rankByGps(this.#photos);
    return this.#sorted([
      ...this.#take(reach, following),
      ...this.#take(PARTNERS.gps, (photo) => nearby.get(photo) ?? []),
      ...this.#take(PARTNERS.looks, (photo) => this.#lookalikes[photo] ?? []),
    ]);
  }

  /** The partners of each photo's partners, and more lookalikes for the photos that are not yet linked with most. */
  more(verified: readonly PairMatches[]): PhotoPair[] {
    const links = this.#photos.map(() => new Map<number, number>());
    for (const { pair, matches } of verified) {
      links[pair[0]].set(pair[1], matches.length);
      links[pair[1]].set(pair[0], matches.length);
    }
    const friendsOfFriends = (photo: number): number[] => {
      const scores = new Map<number, number>();
      for (const [friend, shared] of links[photo])
        for (const [other, onward] of links[friend]) scores.set(other, (scores.get(other) ?? 0) + shared * onward);
      return bestFirst(scores);
    };
    const groups = linkedGroups(links.length, verified);
    const largest = groups.reduce((a, b) => (b.length > a.length ? b : a));
    const strangers = (photo: number): readonly number[] => {
      const lookalikes = this.#lookalikes[photo] ?? [];
      if (links[photo].size < WELL_LINKED) return lookalikes;
      return groups[photo] === largest ? [] : lookalikes.filter((other) => groups[other] !== groups[photo]);
    };
    return this.#sorted([
      ...this.#take(PARTNERS.friends, friendsOfFriends),
      ...this.#take(PARTNERS.stranded, strangers),
    ]);
  }

  /** For each photo, the first `count` of its candidates that it has not been paired with. */
  #take(count: number, candidatesOf: (photo: number) => readonly number[]): PhotoPair[] {
    return this.#photos.flatMap((_, photo) => {
      const pairs: PhotoPair[] = [];
      for (const other of candidatesOf(photo)) {
        const pair = [Math.min(photo, other), Math.max(photo, other)] as const;
        if (other === photo || this.#tried.has(this.#keyOf(pair))) continue;
        this.#tried.add(this.#keyOf(pair));
        if (pairs.push(pair) === count) break;
      }
      return pairs;
    });
  }

  /** In this order, the matcher seldom has to upload a photo twice. */
  #sorted(pairs: PhotoPair[]): PhotoPair[] {
    return pairs.sort((a, b) => this.#keyOf(a) - this.#keyOf(b));
  }

  #keyOf([first, second]: PhotoPair): number {
    return first * this.#photos.length + second;
  }
}
