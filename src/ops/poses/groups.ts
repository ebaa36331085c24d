import { sequence } from '../../geometry/maths/arrays.ts';
import type { PairMatches } from '../../geometry/captures/features.ts';
import { findRoot } from '../../geometry/maths/union-find.ts';

/** For each photo, the list of all that a chain of pairs links it with, itself included. A group has one list. */
export function linkedGroups(photoCount: number, pairs: readonly PairMatches[]): number[][] {
  const parents = sequence(photoCount);
  for (const { pair } of pairs) parents[findRoot(parents, pair[0])] = findRoot(parents, pair[1]);
  const lists = Array.from(parents, (): number[] => []);
  return lists.map((_, photo) => {
    const list = lists[findRoot(parents, photo)];
    list.push(photo);
    return list;
  });
}
