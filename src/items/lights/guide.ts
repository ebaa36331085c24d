import { pixelSizeAt } from '../../geometry/cameras/camera.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { transformOf } from '../../scene/item-transforms.ts';
import type { Guiding } from '../../viewport/guides.ts';
import { loop, paintLines, type Line } from '../../viewport/lines.ts';
import { ACTIVE_COLOR } from '../../viewport/overlays/palette.ts';
import { inView, seenAt } from '../../controls/screen.ts';
import type { SceneLight } from './kind.ts';

const BEAM_PX = { selected: 170, other: 44 };

const circle = (radius: number, z: number, steps: number): Vec3[] =>
  Array.from({ length: steps }, (_, i) => {
    const angle = (2 * Math.PI * (i + 0.5)) / steps;
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  });

/** In the light's own axes, where it shines along -Z. */
function beamOf({ kind, coneDegrees }: SceneLight, length: number): Line[] {
  if (kind === 'point') return [];
  if (kind === 'sun') return circle(0.06 * length, 0, 4).map((start) => [start, vec3.add(start, [0, 0, -length])]);
  const half = (coneDegrees * Math.PI) / 360;
  const rim = (steps: number): Vec3[] => circle(length * Math.sin(half), -length * Math.cos(half), steps);
  return [...loop(rim(36)), ...rim(4).map((end): Line => [[0, 0, 0], end])];
}

/** Its beam. */
export function paintGuide({ shapes, camera, isSelected }: Guiding, value: SceneLight): void {
  if (!value.visible || !seenAt(camera, value.position)) return;
  const length = BEAM_PX[isSelected ? 'selected' : 'other'] * pixelSizeAt(camera, inView(camera, value.position)[2]);
  paintLines(shapes, camera, transformOf({ list: 'lights', value }), beamOf(value, length), [
    ...ACTIVE_COLOR,
    isSelected ? 0.9 : 0.5,
  ]);
}
