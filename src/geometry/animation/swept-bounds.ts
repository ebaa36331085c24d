import * as bounds from '../maths/bounds.ts';
import type { Model } from '../models/model.ts';
import { attachedMatrix, deformedBounds, poseAt } from './pose.ts';
import type { Clip, Rig } from './rig.ts';

const MOST_SAMPLES = 33;
/** Boxes and nodes to pose in all, which keeps a crowd from stalling the page. */
const WORK = 30_000;

/** Around a model's meshes at evenly spaced moments of a clip, from its start to its end. */
export function sweptBounds({ primitives, placements }: Model, rig: Rig, clip: Clip): bounds.Bounds {
  const perSample = rig.deformers.reduce(
    (sum, { joints }) => sum + joints.length,
    rig.nodes.length + placements.length,
  );
  const samples = Math.max(3, Math.min(MOST_SAMPLES, Math.floor(WORK / perSample)));
  let box = bounds.EMPTY;
  for (let sample = 0; sample < samples; sample++) {
    const pose = poseAt(rig, clip, (clip.seconds * sample) / (samples - 1));
    const boxes = new Map(rig.deformers.map((each) => [each.primitive, deformedBounds(each, pose)]));
    const matrices = new Map(rig.attachments.map((each) => [each.placement, attachedMatrix(each, pose)]));
    placements.forEach(({ primitive, modelFromPrimitive }, i) => {
      const own = boxes.get(primitive) ?? primitives[primitive].bounds;
      box = bounds.union(box, bounds.transform(own, matrices.get(i) ?? modelFromPrimitive));
    });
  }
  return box;
}
