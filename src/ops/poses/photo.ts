import type { Features } from '../../geometry/captures/features.ts';
import type { PhotoFacts } from '../../geometry/captures/photo-facts.ts';

/** All that the mapper knows of a photo. */
export interface MappedPhoto extends Features, PhotoFacts {
  readonly name: string;
  /** In working pixels, if its matches have shown it to be from a fisheye lens. */
  readonly fisheyeFocal?: number;
}

/** Photos of one kind may share a lens. */
export const kindOf = ({ width, height, camera }: MappedPhoto): string => `${width} x ${height} ${camera ?? ''}`;
