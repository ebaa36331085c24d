import { seededRandom } from '../../geometry/maths/random.ts';

export interface RansacProblem<Model> {
  readonly count: number;
  readonly sampleSize: number;
  readonly maxError: number;
  readonly minRounds?: number;
  readonly maxRounds: number;
  /** The models that fit these few items exactly. */
  solve(sample: readonly number[]): readonly Model[];
  squaredError(model: Model, item: number): number;
  /** A better model from all that agree with one. */
  polish?(model: Model, inliers: readonly number[]): Model;
}

export interface Consensus<Model> {
  readonly model: Model;
  readonly inliers: readonly number[];
  /** The sum of the squared errors, each capped at `maxError`. */
  readonly cost: number;
}

const CHANCE_OF_MISSING = 0.001;

/** Undefined as soon as the cost is known to reach `toBeat`. */
export function consensusOf<Model>(
  problem: Pick<RansacProblem<Model>, 'count' | 'maxError' | 'squaredError'>,
  model: Model,
  toBeat = Infinity,
): Consensus<Model> | undefined {
  const [cap, inliers] = [problem.maxError ** 2, [] as number[]];
  let cost = 0;
  for (let item = 0; item < problem.count; item++) {
    const error = problem.squaredError(model, item);
    if (error < cap) inliers.push(item);
    cost += error < cap ? error : cap;
    if (cost >= toBeat) return undefined;
  }
  return { model, inliers, cost };
}

/** Locally optimised RANSAC (Chum and others 2003). It is seeded, so the same input gives the same answer. */
export function ransac<Model>(problem: RansacProblem<Model>): Consensus<Model> | undefined {
  const { count, sampleSize, minRounds = 8, maxRounds } = problem;
  if (count < sampleSize) return undefined;
  const random = seededRandom(count);
  let best: Consensus<Model> | undefined;
  for (let round = 0, rounds = maxRounds; round < rounds; round++) {
    const sample: number[] = [];
    while (sample.length < sampleSize) {
      const item = Math.floor(random() * count);
      if (!sample.includes(item)) sample.push(item);
    }
    for (const model of problem.solve(sample)) {
      let better = consensusOf(problem, model, best?.cost);
      for (let polished = 0; better; polished++) {
        best = better;
        if (!problem.polish || polished === 2 || best.inliers.length < 2 * sampleSize) break;
        better = consensusOf(problem, problem.polish(best.model, best.inliers), best.cost);
      }
    }
    const allInliers = ((best?.inliers.length ?? 0) / count) ** sampleSize;
    if (allInliers > 0)
      rounds = Math.max(minRounds, Math.min(maxRounds, Math.log(CHANCE_OF_MISSING) / Math.log1p(-allInliers)));
  }
  return best;
}
