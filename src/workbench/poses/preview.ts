import { UPRIGHT, type SparseScene } from '../../geometry/captures/sparse-model.ts';
import { upperMedian } from '../../geometry/maths/arrays.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { CameraPose } from '../../scene/document.ts';
import type { Workbench } from '../workbench.ts';
import type { PoseMessage } from './results.ts';

/** From the middle of the points, in distances from there to the cameras. */
const STANDPOINT: vec3.Vec3 = [0, 1.4, 2.2];

function overview({ positions, cameras }: SparseScene): Pick<CameraPose, 'position' | 'target'> {
  const middle = vec3.at(
    [0, 1, 2].map((axis) => upperMedian(positions.filter((_, i) => i % 3 === axis))),
    0,
  );
  const distance = upperMedian(cameras.map(({ position }) => vec3.distance(position, middle)));
  const target = quat.rotate(UPRIGHT, middle);
  return { target, position: vec3.add(target, vec3.scale(STANDPOINT, distance)) };
}

/** Shows cameras and points in the viewport while `find` finds them. The view follows them until the user moves it. */
export async function withPosePreview<Result>(
  workbench: Workbench,
  find: (onMessage: (message: PoseMessage) => void) => Promise<Result>,
): Promise<Result> {
  const before = workbench.session.getState().camera;
  let followed = before;
  const show = (message: PoseMessage): void => {
    if (message.kind !== 'scene' || message.scene.positions.length === 0) return;
    const follows = workbench.session.getState().camera === followed;
    if (follows) followed = { ...before, ...overview(message.scene) };
    workbench.session.setState({ foundSoFar: message.scene, ...(follows && { camera: followed }) });
  };
  try {
    return await find(show);
  } finally {
    workbench.session.setState(({ camera }) => ({
      foundSoFar: undefined,
      camera: camera === followed ? before : camera,
    }));
  }
}
