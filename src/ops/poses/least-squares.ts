import { eliminate } from '../../geometry/maths/linear.ts';

export interface SmallProblem<Model> {
  readonly start: Model;
  readonly unknowns: number;
  /** A step of 1 in any unknown should be a large one, such as a radian. */
  moved(model: Model, step: readonly number[]): Model;
  /** In pixels. */
  residuals(model: Model): Float64Array;
}

const NUDGE = 1e-6;

/** Cauchy's loss, which lets go of a residual beyond about a pixel. */
export const robustCost = (residuals: Float64Array): number =>
  residuals.reduce((sum, residual) => sum + Math.log1p(residual * residual), 0);

/** Levenberg-Marquardt on a few unknowns, with derivatives by differences. */
export function minimise<Model>(problem: SmallProblem<Model>, iterations: number): { model: Model; cost: number } {
  const { unknowns, start } = problem;
  const none = Array<number>(unknowns).fill(0);
  let [model, residuals, damping] = [start, problem.residuals(start), 1e-5];
  let cost = robustCost(residuals);
  for (let iteration = 0; iteration < iterations; iteration++) {
    const columns = none.map((_, k) => {
      const nudged = problem.residuals(problem.moved(model, none.with(k, NUDGE)));
      for (let i = 0; i < nudged.length; i++) nudged[i] = (nudged[i] - residuals[i]) / NUDGE;
      return nudged;
    });
    columns.push(residuals);
    const system = new Float64Array(unknowns * (unknowns + 1));
    for (let row = 0; row < unknowns; row++) {
      const weighted = columns[row].map((slope, i) => slope / (1 + residuals[i] * residuals[i]));
      columns.forEach((column, k) => {
        let sum = 0;
        for (let i = 0; i < column.length; i++) sum += weighted[i] * column[i];
        system[row * (unknowns + 1) + k] = k === row ? sum * (1 + damping) + 1e-9 : sum;
      });
    }
    if (!eliminate(system, unknowns)) break;
    const step = none.map((_, row) => -system[row * (unknowns + 1) + unknowns]);
    const next = problem.moved(model, step);
    const nextResiduals = problem.residuals(next);
    const gain = cost - robustCost(nextResiduals);
    damping *= gain > 0 ? 0.1 : 100;
    if (gain > 0) [model, residuals, cost] = [next, nextResiduals, cost - gain];
    if (Math.abs(gain) < 1e-3 * cost) break;
  }
  return { model, cost };
}
