import type { NodeId } from '../../scene/document.ts';
import { nodeById, updateNode } from '../../scene/edits.ts';
import { DocumentError } from '../../scene/parse.ts';
import type { ClipChoice } from '../../scene/schema/timeline.ts';
import type { Workbench } from '../workbench.ts';

/** By index or by name. 'none' keeps the node at rest. */
export function setClip(workbench: Workbench, id: NodeId, wanted: ClipChoice | (string & {})): void {
  const node = nodeById(workbench.scene, id);
  const clips = workbench.session.getState().assets[node.asset]?.clips ?? [];
  const index = typeof wanted === 'number' ? wanted : clips.findIndex(({ name }) => name === wanted);
  if (wanted !== 'none' && !clips[index])
    throw new DocumentError(`${node.name} has no clip ${JSON.stringify(wanted)}.`);
  workbench.history.edit(
    `Choose the clip of ${node.name}`,
    updateNode(id, { clip: wanted === 'none' ? 'none' : index }),
  );
}
