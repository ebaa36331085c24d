import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { newId } from '../../scene/document.ts';
import { addItems, updateItem, type Patch } from '../../scene/edits.ts';
import type { EditOptions } from '../../scene/history.ts';
import { numberedName, valueIn, type ItemId } from '../../scene/items.ts';
import { worldFromPose } from '../../scene/view-camera.ts';
import { select } from '../../workbench/selection.ts';
import type { Workbench } from '../../workbench/workbench.ts';
import type { SceneLight } from './kind.ts';

export const LIGHT_NAMES: Readonly<Record<SceneLight['kind'], string>> = {
  sun: 'Sun',
  point: 'Point light',
  spot: 'Spot light',
};

/** What a new light casts on the point that it is aimed at, whatever the scene's size. */
const IRRADIANCE = 3;

/** By default it stands in view, above and to the left of what the camera looks at, and is aimed at that. */
export function addLight(workbench: Workbench, kind: SceneLight['kind'], given: Patch<'lights'> = {}): ItemId {
  const pose = workbench.session.getState().camera;
  const halfHeight = vec3.distance(pose.position, pose.target) * Math.tan((pose.fieldOfViewDegrees * Math.PI) / 360);
  const offset = mat4.transformDirection(worldFromPose(pose), vec3.scale([-0.35, -0.5, -0.7], halfHeight));
  const position = given.position ?? vec3.add(pose.target, offset);
  const beam = vec3.subtract(pose.target, position);
  const light: SceneLight = {
    name: numberedName(LIGHT_NAMES[kind], workbench.scene.lights),
    visible: true,
    position,
    rotation: quat.between([0, 0, -1], beam),
    color: [1, 1, 1],
    intensity: Number((IRRADIANCE * (kind === 'sun' ? 1 : vec3.dot(beam, beam) || 1)).toPrecision(2)),
    coneDegrees: 45,
    coneSoftness: 0.2,
    ...given,
    kind,
    id: newId(),
  };
  workbench.history.edit(`Add ${light.name}`, addItems('lights', [light]));
  select(workbench, [light.id]);
  return light.id;
}

export function setLight(workbench: Workbench, id: ItemId, patch: Patch<'lights'>, options?: EditOptions): void {
  workbench.history.edit(
    `Change ${valueIn(workbench.scene, 'lights', id).name}`,
    updateItem('lights', id, patch),
    options,
  );
}

/** Puts a light where the camera is, shining the way that it looks. */
export function moveLightToCamera(workbench: Workbench, id: ItemId): void {
  const { position, target } = workbench.session.getState().camera;
  setLight(workbench, id, { position, rotation: quat.between([0, 0, -1], vec3.subtract(target, position)) });
}
