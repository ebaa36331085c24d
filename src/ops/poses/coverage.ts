import { firstFeature, type Features, type PairMatches } from '../../geometry/captures/features.ts';

const CELLS_ACROSS = 12;

/** How many cells of a grid over the first photo hold a match. */
export function cellsCovered(photos: readonly Features[], { pair, matches }: PairMatches): number {
  const { keypoints, width, height } = photos[pair[0]];
  const isCovered = new Uint8Array(CELLS_ACROSS ** 2);
  for (const match of matches) {
    const at = 3 * firstFeature(match);
    const column = Math.floor((CELLS_ACROSS * keypoints[at]) / width);
    isCovered[CELLS_ACROSS * Math.floor((CELLS_ACROSS * keypoints[at + 1]) / height) + column] = 1;
  }
  return isCovered.reduce((sum, covered) => sum + covered, 0);
}
