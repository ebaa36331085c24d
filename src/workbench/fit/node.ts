/** The node that shows a fit. Its asset holds the splats as they were when the fit began, was paused or ended. */
import type { Capture } from '../../geometry/captures/capture.ts';
import { column } from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { discard, type LoadedAsset } from '../../runtime/models.ts';
import { newId, type NodeId, type SceneNode } from '../../scene/document.ts';
import { nodeById, together, updateNode } from '../../scene/edits.ts';
import type { AssetContent } from '../../storage/assets.ts';
import { addLoaded } from '../add-asset.ts';
import { documentOpened } from '../opening.ts';
import type { Workbench } from '../workbench.ts';

/** With less agreement than this, the photos were taken every way up. */
const MIN_UPRIGHTNESS = 0.3;

/** While nothing else is edited, a whole fit is one undo step. */
const gestureOf = (node: NodeId): string => `fit/${node}`;

export const fittedNode = (workbench: Workbench, id: NodeId): SceneNode | undefined =>
  workbench.scene.nodes.find((node) => node.id === id);

async function load(workbench: Workbench, name: string, blob: Blob): Promise<[AssetContent, LoadedAsset]> {
  const content = { entry: 'fitted.ply', files: [{ path: 'fitted.ply', blob }] };
  return [
    content,
    await workbench.runtime.models.load(name, content, { signal: new AbortController().signal, onProgress() {} }),
  ];
}

/** Turns the photos' mean up direction to the world's. */
export function standingRotation({ photos }: Capture): quat.Quat {
  const up = photos.reduce<vec3.Vec3>(
    (sum, { worldFromView }) => vec3.subtract(sum, column(worldFromView, 1)),
    [0, 0, 0],
  );
  return quat.between(vec3.length(up) > MIN_UPRIGHTNESS * photos.length ? up : [0, -1, 0], [0, 1, 0]);
}

export async function addFittedNode(
  workbench: Workbench,
  capture: Capture,
  ply: Blob,
  rotation: quat.Quat,
): Promise<NodeId> {
  const { name } = capture;
  const loaded = await load(workbench, name, ply);
  await documentOpened(workbench);
  const id = newId();
  return addLoaded(workbench, ...loaded, {
    label: `Fit ${name}`,
    gesture: gestureOf(id),
    node: { id, name, rotation, fitting: true },
  });
}

export function markAsFitting(workbench: Workbench, id: NodeId): void {
  const { name, locked } = nodeById(workbench.scene, id);
  const change = together(updateNode(id, { locked: undefined }), updateNode(id, { fitting: true, locked }));
  workbench.history.edit(`Fit ${name}`, change, { gesture: gestureOf(id) });
}

/** Returns the node that holds the splats. That is a new one at the end if the user has edited those shown before. */
export async function updateFittedNode(
  workbench: Workbench,
  id: NodeId,
  name: string,
  ply: Blob,
  isDone: boolean,
): Promise<NodeId> {
  const [content, loaded] = await load(workbench, name, ply);
  const node = fittedNode(workbench, id);
  if (!node || (node.splatEdits && !isDone)) {
    discard(loaded);
    return id;
  }
  const step = { label: `Fit ${name}`, gesture: gestureOf(id) };
  const { position, rotation, scale, group, locked } = node;
  if (node.splatEdits) {
    const changes = [updateNode(id, { fitting: undefined, visible: false })];
    return addLoaded(workbench, content, loaded, {
      ...step,
      node: { name, position, rotation, scale, group, capture: id },
      changes,
    });
  }
  const asset = workbench.files.add(content);
  workbench.runtime.models.adopt(asset, loaded);
  const patch = isDone ? { asset, locked, fitting: undefined, capture: id } : { asset, locked, fitting: true };
  workbench.history.edit(step.label, together(updateNode(id, { locked: undefined }), updateNode(id, patch)), step);
  return id;
}
