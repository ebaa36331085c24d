import * as bounds from '../../geometry/maths/bounds.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { CleanAsset } from './clean-copy.ts';

/** An asset in one of the two forms that the viewer reads: a glTF of meshes, or streamed SOG. */
export interface ViewerAsset extends CleanAsset {
  readonly isStreamed?: boolean;
  /** What was taken off every position of its splats, if anything. */
  readonly origin?: vec3.Vec3;
  /** Lighter models to show first, by their paths among `files`. */
  readonly stages?: readonly { readonly entry: string; readonly files: readonly string[] }[];
}

/** The fields of its manifest that do not need its hashes. */
export function viewerFields({ files, isStreamed, stages }: ViewerAsset): {
  sizes: Record<string, number>;
  options?: { streamed: true };
  stages?: ViewerAsset['stages'];
} {
  const sizes = Object.fromEntries(files.map(({ path, blob }) => [path, blob.size]));
  return { sizes, ...(isStreamed && { options: { streamed: true } }), ...(stages && { stages }) };
}

/** A SOG holds positions by their logarithms, which keeps them well only up to so many times a scene's size from the origin. */
const FARTHEST_IN_SIZES = 16;

/** What to take off the positions of splats that lie too far out for a SOG. */
export function originFor(core: bounds.Bounds): vec3.Vec3 | undefined {
  const middle = bounds.center(core);
  return vec3.length(middle) > FARTHEST_IN_SIZES * Math.max(1, bounds.longestSide(core)) ? middle : undefined;
}
