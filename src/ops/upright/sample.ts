/** A few thousand points that stand for a model. The time to take them has a bound, however large the model is. */
import { extensionOf } from '../../formats/source.ts';
import { gather, sequence } from '../../geometry/maths/arrays.ts';
import { sampleTriangles } from '../../geometry/compare/sample-surface.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { elementCount } from '../../geometry/meshes/mesh.ts';
import { surfaceArea } from '../../geometry/meshes/normals.ts';
import { directionOf, framingBounds, hasTriangles, type Model } from '../../geometry/models/model.ts';
import { OPACITY, pointRuns, SAMPLE_VALUES, splatRuns, type Run } from '../../geometry/models/sample-runs.ts';
import type { JudgeTask } from './judge.ts';

const SAMPLE_POINTS = 16_000;
const FEWEST_POINTS = 500;
/** A mesh with fewer is taken to be modelled, and neither a scan nor a place. */
const FEWEST_TRIANGLES = 30_000;
/** Of more triangles than this, only a sample is measured. A mesh in more pieces than that is an assembly. */
const [MOST_MEASURED, MOST_PLACEMENTS] = [300_000, 2000];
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

/** Spreads points by area. A modelled floor may be two triangles among many, so all are measured if that is quick. */
function sampleMeshes({ primitives, placements }: Model): number[] {
  const placed = placements.filter(({ primitive }) => primitives[primitive].kind === 'triangles');
  const total = placed.reduce((sum, { primitive }) => sum + elementCount(primitives[primitive]), 0);
  if (total < FEWEST_TRIANGLES || placed.length > MOST_PLACEMENTS) return [];
  const [random, points] = [seededRandom(1), [] as number[]];
  const pieces = placed.map(({ primitive, modelFromPrimitive: matrix }) => {
    const { positions, indices } = primitives[primitive];
    const all = indices.length / 3;
    const count = total > MOST_MEASURED ? Math.ceil((2 * SAMPLE_POINTS * all) / total) : all;
    const some =
      count < all
        ? gather(
            indices,
            3,
            sequence(count).map((i) => ((i + random()) * all) / count),
          )
        : indices;
    const [x, y, z] = [0, 1, 2].map((axis) => vec3.length(mat4.column(matrix, axis)));
    const mesh = { positions, indices: some };
    return { mesh, matrix, area: (surfaceArea(mesh) * (x * y * z) ** (2 / 3) * all) / (count || 1) };
  });
  const area = pieces.reduce((sum, piece) => sum + piece.area, 0);
  for (const { mesh, matrix, area: own } of pieces) {
    const taken = sampleTriangles(mesh, Math.floor((SAMPLE_POINTS * own) / area + random()) || 0);
    for (let i = 0; i < taken.length / 3; i++) points.push(...mat4.transformPoint(matrix, vec3.at(taken, i)));
  }
  return points;
}

/** Whether a person could walk about in a model whose unit is the metre. A far larger one is a thing in another unit. */
function hasRoom(model: Model): boolean {
  const [least, middle] = bounds.size(framingBounds(model)).toSorted((a, b) => a - b);
  return least > 2 && least < 60 && middle > 4;
}

/** Of the model's splats, or else of its triangles, or else of its points. Undefined for what is plainly no capture or place. */
export function judgeTaskOf(model: Model, entry: string): JudgeTask | undefined {
  const isMesh = model.splats.length === 0 && hasTriangles(model);
  if (model.rig || model.millimetresPerUnit) return undefined;
  const declaresUp =
    (isMesh ? !SCAN_ENDINGS.includes(extensionOf(entry)) : GLTF_ENDINGS.includes(extensionOf(entry))) ||
    model.splats.some(({ upAxis }) => upAxis) ||
    model.provenance?.georeference !== undefined;
  if (isMesh && declaresUp && !hasRoom(model)) return undefined;
  const runs = model.splats.length > 0 ? splatRuns(model) : pointRuns(model);
  const points = isMesh ? sampleMeshes(model) : sampleRuns(runs);
  if (points.length < 3 * FEWEST_POINTS) return undefined;
  return { sample: Float64Array.from(points), usual: directionOf(model.upAxis), isMesh, declaresUp };
}
