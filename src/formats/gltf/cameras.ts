import { z } from 'zod';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { NamedCamera } from '../../geometry/cameras/named-camera.ts';
import type { ReadContext } from '../reader.ts';
import type { NodeTree } from './nodes.ts';
import type { GltfParts } from './parts.ts';
import type { Gltf } from './schema.ts';

const name = z.string().optional();
const cameraSchema = z.discriminatedUnion('type', [
  z.object({ name, type: z.literal('perspective'), perspective: z.object({ yfov: z.number().positive() }) }),
  z.object({ name, type: z.literal('orthographic'), orthographic: z.object({ ymag: z.number().refine(Boolean) }) }),
]);

/** glTF's cameras look along their node's -z, with y up. */
const NODE_FROM_VIEW = mat4.fromColumns([1, 0, 0], [0, -1, 0], [0, 0, -1], [0, 0, 0]);

/** The cameras of the default scene, those of hidden nodes too. A damaged one is no reason to refuse the model. */
export function readGltfCameras(
  gltf: Gltf,
  { modelFromNode, inScene, partOfNode }: NodeTree & GltfParts,
  modelFromScene: mat4.Mat4,
  context: ReadContext,
): NamedCamera[] {
  if (gltf.cameras.length === 0) return [];
  return inScene.flatMap((node): NamedCamera[] => {
    const index = gltf.nodes[node].camera;
    if (index === undefined) return [];
    const camera = cameraSchema.safeParse(gltf.cameras[index]).data;
    if (!camera) {
      context.warn('A damaged camera is left out.');
      return [];
    }
    const modelFromView = [modelFromScene, modelFromNode[node], NODE_FROM_VIEW].reduce(mat4.multiply);
    const lens =
      camera.type === 'perspective'
        ? { fieldOfViewRadians: camera.perspective.yfov }
        : { orthographicHeight: 2 * Math.abs(camera.orthographic.ymag) };
    return [{ part: partOfNode[node], name: camera.name ?? '', modelFromView, lens }];
  });
}
