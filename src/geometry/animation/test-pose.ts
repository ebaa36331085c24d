import { morphed, skinned } from './deform.ts';
import type { Model } from '../models/model.ts';
import { attachedMatrix, deformedBounds, jointMatrices, poseAt } from './pose.ts';

/** An animated model at one moment, posed on the CPU. Its normals are not of unit length. */
export function posedModel(model: Model, clip: number, seconds: number): Model {
  const rig = model.rig!;
  const pose = poseAt(rig, rig.clips[clip], seconds);
  const [primitives, placements] = [[...model.primitives], [...model.placements]];
  for (const deformer of rig.deformers) {
    const { primitive, node, targets, influences } = deformer;
    const posed = (name: 'positions' | 'normals'): Float32Array<ArrayBuffer> => {
      const mixed = morphed(deformer[name]!, pose.weights[node], (target) => targets[target]?.[name]);
      return Float32Array.from(skinned(mixed, name === 'positions' ? 1 : 0, influences, jointMatrices(deformer, pose)));
    };
    primitives[primitive] = {
      ...primitives[primitive],
      positions: posed('positions'),
      normals: deformer.normals && posed('normals'),
      bounds: deformedBounds(deformer, pose),
    };
  }
  for (const each of rig.attachments) {
    placements[each.placement] = { ...placements[each.placement], modelFromPrimitive: attachedMatrix(each, pose) };
  }
  return { ...model, primitives, placements };
}
