import { fitPairs, type PointPair } from '../../geometry/compare/fit-pairs.ts';
import { nearestQuat } from '../../geometry/maths/mat3.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import { moveTogether, type Motion } from '../../scene/item-transforms.ts';
import { worldFromModel } from '../../scene/transform.ts';
import type { Workbench } from '../workbench.ts';
import { alignSurfaces, type Alignment } from './align-surfaces.ts';
import { nodeSurface, referenceSurface, twoNodes } from './node-surfaces.ts';
import { withReference } from './with-reference.ts';

export interface AlignOptions {
  /** `'anywhere'`, the default, searches for the pose. `'here'` refines the present one. Pairs of points of the world give a start. */
  readonly from?: 'anywhere' | 'here' | readonly PointPair[];
  /** Finds an even scale too. */
  readonly scale?: boolean;
  /** With pairs, `false` goes by them alone. */
  readonly refine?: boolean;
  readonly signal?: AbortSignal;
}

export interface AlignReport extends Omit<Alignment, 'overlap'> {
  /** The share of the object that lies on the reference. Absent if it was not refined. */
  readonly overlap?: number;
  readonly scale: number;
}

function motionOf(matrix: mat4.Mat4, withScale: boolean): Motion {
  const byRows = [0, 4, 8, 1, 5, 9, 2, 6, 10].map((entry) => matrix[entry]);
  const factor = withScale ? mat4.meanScale(matrix) : 1;
  return { pivot: [0, 0, 0], shift: mat4.column(matrix, 3), turn: nearestQuat(byRows), factor };
}

async function findMotion(
  workbench: Workbench,
  [node, reference]: readonly SceneNode[],
  { from = 'anywhere', scale = false, refine = true }: AlignOptions,
  context: JobContext,
): Promise<Omit<AlignReport, 'scale'>> {
  if (!Array.isArray(from) && from !== 'anywhere' && from !== 'here')
    throw new RangeError('"from" must be anywhere, here, or a list of pairs of points.');
  const paired = typeof from === 'string' ? undefined : fitPairs(from, scale);
  if (paired && !refine) return paired;
  const start = paired?.matrix ?? mat4.IDENTITY;
  const [reading, readingReference, aligning] = splitJob(context, [1, 1, 8]);
  const moving = await nodeSurface(workbench, node, reading, mat4.multiply(start, worldFromModel(node)));
  const fixed = await referenceSurface(workbench, reference, readingReference);
  const { gpu } = await workbench.runtime.engine();
  const found = await withReference(gpu, fixed, context.signal, (built) =>
    alignSurfaces(moving, fixed, built, { ...aligning, search: from === 'anywhere', scale }),
  );
  return { ...found, matrix: mat4.multiply(found.matrix, start) };
}

/** Moves an object onto another, as one undo step. */
export async function align(
  workbench: Workbench,
  id: NodeId,
  referenceId: NodeId,
  options: AlignOptions = {},
): Promise<AlignReport> {
  const [node, reference] = twoNodes(workbench, id, referenceId);
  if (node.locked) throw new Error(`${node.name}: it is locked.`);
  const work = async (context: JobContext): Promise<AlignReport> => {
    const found = await findMotion(workbench, [node, reference], options, context);
    context.signal.throwIfAborted();
    const [, present] = twoNodes(workbench, id, referenceId);
    if (String(worldFromModel(present)) !== String(worldFromModel(reference)))
      throw new Error('its reference was moved meanwhile.');
    const motion = motionOf(found.matrix, options.scale ?? false);
    workbench.history.edit(`Align ${node.name}`, moveTogether([{ list: 'nodes', value: node }], motion));
    return { ...found, scale: motion.factor ?? 1 };
  };
  return workbench.jobs.run(`Aligning ${node.name}`, work, { signal: options.signal, subject: node.name });
}
