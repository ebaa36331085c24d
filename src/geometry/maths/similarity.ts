import * as vec3 from './vec3.ts';
import * as mat3 from './mat3.ts';

/** Turns about `from`, scales, and puts `from` at `to`. */
export interface Similarity {
  readonly rotation: mat3.Mat3;
  readonly scale: number;
  readonly from: vec3.Vec3;
  readonly to: vec3.Vec3;
}

export const applySimilarity = ({ rotation, scale, from, to }: Similarity, point: vec3.Vec3): vec3.Vec3 =>
  vec3.add(to, vec3.scale(mat3.transform(rotation, vec3.subtract(point, from)), scale));

export const meanOf = (points: readonly vec3.Vec3[]): vec3.Vec3 =>
  vec3.scale(points.reduce(vec3.add), 1 / points.length);

/** A direction of the source that should become one of the target. It counts as a point that far from the middle would. */
export interface Hint {
  readonly source: vec3.Vec3;
  readonly target: vec3.Vec3;
}

/** The similarity that takes `sources` nearest to `targets`. A hint decides what points along one line leave open. */
export function fitSimilarity(sources: readonly vec3.Vec3[], targets: readonly vec3.Vec3[], hint?: Hint): Similarity {
  const [from, to] = [meanOf(sources), meanOf(targets)];
  const [a, b] = [sources.map((point) => vec3.subtract(point, from)), targets.map((point) => vec3.subtract(point, to))];
  const squares = (vectors: readonly vec3.Vec3[]): number => vectors.reduce((sum, v) => sum + vec3.dot(v, v), 0);
  const rotation = hint
    ? mat3.bestRotation([...a, vec3.scale(hint.source, Math.sqrt(squares(a) / squares(b)))], [...b, hint.target])
    : mat3.bestRotation(a, b);
  const agreement = a.reduce((sum, vector, i) => sum + vec3.dot(mat3.transform(rotation, vector), b[i]), 0);
  return { rotation, scale: agreement / squares(a), from, to };
}
