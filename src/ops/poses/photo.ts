import type { Features } from '../../geometry/captures/features.ts';
import type { PhotoFacts } from '../../geometry/captures/photo-facts.ts';

/** All that the mapper knows of a photo. */
export interface MappedPhoto extends Features, PhotoFacts {
  readonly name: string;
}
