/** A few thousand points that stand for a model. Taking them costs the same however large the model is. */
import { extensionOf } from '../../formats/source.ts';
import { gather, sequence } from '../../geometry/maths/arrays.ts';
import { sampleTriangles } from '../../geometry/compare/sample-surface.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { elementCount } from '../../geometry/meshes/mesh.ts';
import { directionOf, hasTriangles, type Model } from '../../geometry/models/model.ts';
import { OPACITY, pointRuns, SAMPLE_VALUES, splatRuns, type Run } from '../../geometry/models/sample-runs.ts';
import type { JudgeTask } from './judge.ts';

const SAMPLE_POINTS = 16_000;
const FEWEST_POINTS = 500;
/** A mesh with fewer is taken to be modelled, and neither a scan nor a place. */
const FEWEST_TRIANGLES = 30_000;
/** The mesh formats that scanners write and that say nothing of up. Of those for splats and points, only glTF says. */
const SCAN_ENDINGS = ['obj', 'ply'];
const GLTF_ENDINGS = ['gltf', 'glb'];

/** A splat is taken with the chance of its opacity, so that haze counts for little. */
function sampleRuns(runs: readonly Run[]): number[] {
  const total = runs.reduce((sum, { count }) => sum + count, 0);
  const [random, read, points] = [seededRandom(1), new Float64Array(SAMPLE_VALUES), [] as number[]];
  const step = Math.max(1, total / SAMPLE_POINTS);
  for (const run of runs) {
    for (let first = 0; first < run.count; first += step) {
      // A fixed stride could fall in step with the rows of a scan.
      run.read(Math.min(run.count - 1, Math.floor(first + random() * step)), read);
      if (read[OPACITY] > 255 * random()) points.push(read[0], read[1], read[2]);
    }
  }
  return points;
}

function sampleMeshes({ primitives, placements }: Model): number[] {
  const meshes = placements.filter(({ primitive }) => primitives[primitive].kind === 'triangles');
  const total = meshes.reduce((sum, { primitive }) => sum + elementCount(primitives[primitive]), 0);
  const [random, points] = [seededRandom(1), [] as number[]];
  if (total < FEWEST_TRIANGLES) return points;
  for (const { primitive, modelFromPrimitive } of meshes) {
    const { positions, indices } = primitives[primitive];
    const share = indices.length / 3 / total;
    const count = Math.min(indices.length / 3, Math.floor(2 * SAMPLE_POINTS * share + random()));
    if (count === 0) continue;
    const chosen = sequence(count).map((i) => ((i + random()) * indices.length) / 3 / count);
    const taken = sampleTriangles({ positions, indices: gather(indices, 3, chosen) }, Math.ceil(count / 2));
    for (let i = 0; i < taken.length / 3; i++)
      points.push(...mat4.transformPoint(modelFromPrimitive, vec3.at(taken, i)));
  }
  return points;
}

/** Of the model's splats, or else of its triangles, or else of its points. Undefined for what is plainly no capture or place. */
export function judgeTaskOf(model: Model, entry: string): JudgeTask | undefined {
  const isMesh = model.splats.length === 0 && hasTriangles(model);
  if (model.rig || model.millimetresPerUnit) return undefined;
  const declaresUp =
    (isMesh ? !SCAN_ENDINGS.includes(extensionOf(entry)) : GLTF_ENDINGS.includes(extensionOf(entry))) ||
    model.splats.some(({ upAxis }) => upAxis) ||
    model.provenance?.georeference !== undefined;
  const runs = model.splats.length > 0 ? splatRuns(model) : pointRuns(model);
  const points = isMesh ? sampleMeshes(model) : sampleRuns(runs);
  if (points.length < 3 * FEWEST_POINTS) return undefined;
  return { sample: Float64Array.from(points), usual: directionOf(model.upAxis), isMesh, declaresUp };
}
