import * as bounds from '../../geometry/maths/bounds.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { framingBounds } from '../../geometry/models/model.ts';
import { replaceAsset } from '../replace-asset.ts';
import type { Workbench } from '../workbench.ts';

/** As a share of the model's longest side. Finer ones take the decoder hours, or more memory than it has. */
const FINEST = 1e-6;

/**
 * Reads a STEP or IGES file again, with triangles that lie within `millimetres` of its surfaces, or by default with
 * undefined. Its parts keep their ids, and so their edits. It is one undo step.
 */
export async function setTolerance(workbench: Workbench, id: NodeId, millimetres: number | undefined): Promise<void> {
  const node = nodeById(workbench.scene, id);
  const model = await workbench.runtime.models.outline(node.asset);
  if (model.tolerance === undefined) throw new Error(`${node.name}: only a STEP or an IGES file has a tolerance.`);
  const size = bounds.longestSide(framingBounds(model));
  const [min, max] = [FINEST * size, size].map((limit) => Number(limit.toPrecision(1)));
  if (millimetres !== undefined && !(typeof millimetres === 'number' && millimetres >= min && millimetres <= max))
    throw new RangeError(`${node.name}: the tolerance must be from ${min} to ${max} mm, not ${millimetres}.`);
  const { options, ...content } = workbench.files.content(node.asset);
  if (options?.tolerance === millimetres) return;
  const next = millimetres === undefined ? content : { ...content, options: { tolerance: millimetres } };
  const label = `Change the tolerance of ${node.name}`;
  await workbench.jobs.run(`Reading ${node.name}`, (context) => replaceAsset(workbench, node, next, label, context));
}
