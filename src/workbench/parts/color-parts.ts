import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { PartEdit } from '../../geometry/models/arrange.ts';
import { ownTriangles } from '../../geometry/models/part-sizes.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { linearFromSrgb } from '../../geometry/pictures/srgb.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { updateParts } from '../../scene/part-edits.ts';
import type { Workbench } from '../workbench.ts';
import { partTree } from './target.ts';

/** Steps of the golden angle keep any few hues in a row far apart. */
const HUE_STEP = 0.381966;

function colorAt(index: number): Vec3 {
  const [hue, middle] = [0.58 + HUE_STEP * index, [0.6, 0.52, 0.68][index % 3]];
  const channel = (shift: number): number =>
    Number(linearFromSrgb(middle + 0.28 * Math.cos(2 * Math.PI * (hue - shift))).toFixed(3));
  return [channel(0), channel(1 / 3), channel(2 / 3)];
}

/** Gives each part a colour of its own, as one undo step. Copies, which have one name and as many triangles, share theirs. */
export function colorParts(workbench: Workbench, id: NodeId): void {
  const [node, { model }] = [nodeById(workbench.scene, id), partTree(workbench, id)];
  const [counts, colors] = [ownTriangles(model), new Map<string, Vec3>()];
  const patches = model.parts.flatMap(({ name }, part): [PartId, PartEdit][] => {
    if (counts[part] === 0) return [];
    const kind = `${counts[part]} ${name}`;
    if (!colors.has(kind)) colors.set(kind, colorAt(colors.size));
    return [[part, { material: { ...node.parts?.[part]?.material, baseColor: colors.get(kind) } }]];
  });
  workbench.history.edit(`Colour the parts of ${node.name}`, updateParts(id, patches));
}
