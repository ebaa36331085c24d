/** Why photos could not be placed, in words for the person who took them. */
import { featureCount } from '../../geometry/captures/features.ts';
import { linkedGroups } from './groups.ts';
import type { MappedPhoto } from './photo.ts';
import type { VerifiedPair } from './verify.ts';

export const FEWEST_PHOTOS = 3;
const FEW_FEATURES = 100;

export const CAUSES = {
  format: 'this browser cannot decode HEIC, TIFF or raw photos; export it as JPEG',
  damaged: 'it is damaged, or too large to decode',
  featureless: 'it shows too little detail; it may be blurred, dark or of a bare surface',
  alone: 'it overlaps no other photo',
  elsewhere: 'it is one of a group that overlaps itself but not the placed photos, such as another place',
  lookalike:
    'it matches the others only on a subject that may look the same from two sides; take smaller steps, and name the photos in order',
  overlap: 'it overlaps the placed photos too little; each spot should be in three photos',
} as const;

export interface UnplacedPhoto {
  readonly name: string;
  readonly cause: keyof typeof CAUSES;
}

export function explainUnplaced(
  photos: readonly MappedPhoto[],
  pairs: readonly VerifiedPair[],
  placed: ReadonlySet<number>,
  unsure?: ReadonlySet<number>,
): UnplacedPhoto[] {
  const linked = new Set(pairs.flatMap(({ pair }) => pair));
  const amongUnplaced = pairs.filter(({ pair }) => !pair.some((photo) => placed.has(photo)));
  const groups = linkedGroups(photos.length, amongUnplaced);
  const causeOf = (photo: number): UnplacedPhoto['cause'] => {
    if (featureCount(photos[photo]) < FEW_FEATURES) return 'featureless';
    if (unsure?.has(photo)) return 'lookalike';
    if (!linked.has(photo)) return 'alone';
    return placed.size > 0 && groups[photo].length >= FEWEST_PHOTOS ? 'elsewhere' : 'overlap';
  };
  return photos.flatMap(({ name }, photo) => (placed.has(photo) ? [] : { name, cause: causeOf(photo) }));
}

/** One sentence for each cause, with the names of its photos. */
export function describeUnplaced(unplaced: readonly UnplacedPhoto[], maxNames = Infinity): string[] {
  return Object.entries(CAUSES).flatMap(([cause, words]) => {
    const names = unplaced.filter((photo) => photo.cause === cause).map(({ name }) => name);
    if (names.length === 0) return [];
    const listed = names.slice(0, maxNames).join(', ');
    const others = names.length > maxNames ? ` and ${names.length - maxNames} more` : '';
    return names.length === 1
      ? `${listed} was not placed: ${words}`
      : `${listed}${others} were not placed. For each, ${words}`;
  });
}
