import type { CSSProperties, ReactNode } from 'react';
import { lookAt } from '../../geometry/camera.ts';
import * as mat4 from '../../geometry/mat4.ts';
import type { Vec3 } from '../../geometry/vec3.ts';
import { moveCamera } from '../../viewport/move-camera.ts';
import { viewFrom } from '../../viewport/navigation.ts';
import { useSession } from '../stores.ts';

const ARM_PX = 28;
const SIDES: readonly { name: string; axis: string; direction: Vec3; positive: boolean }[] = [
  { name: 'the right', axis: 'x', direction: [1, 0, 0], positive: true },
  { name: 'above', axis: 'y', direction: [0, 1, 0], positive: true },
  { name: 'the front', axis: 'z', direction: [0, 0, 1], positive: true },
  { name: 'the left', axis: 'x', direction: [-1, 0, 0], positive: false },
  { name: 'below', axis: 'y', direction: [0, -1, 0], positive: false },
  { name: 'behind', axis: 'z', direction: [0, 0, -1], positive: false },
];

/** The world's axes as the camera sees them. Each end is a button that looks from that side. */
export function Compass(): ReactNode {
  const { position, target } = useSession((session) => session.camera);
  const shown = useSession((session) => session.overlays.axes);
  if (!shown) return null;
  const viewFromWorld = mat4.invert(lookAt(position, target, [0, 1, 0]));
  const ends = SIDES.map((side) => {
    const [x, y, z] = mat4.transformDirection(viewFromWorld, side.direction).map((part) => part * ARM_PX);
    return { ...side, x, y, z, color: `var(--axis-${side.axis})` };
  });
  return (
    <div className="compass" role="group" aria-label="Standard views">
      <svg viewBox="-42 -42 84 84" aria-hidden>
        {ends.map(({ name, x, y, color, positive }) => positive && <line key={name} x2={x} y2={y} stroke={color} />)}
      </svg>
      {ends.map(({ name, axis, direction, positive, x, y, z, color }) => (
        <button
          key={name}
          aria-label={`Look from ${name}`}
          title={`Look from ${name}`}
          style={{ '--axis': color, translate: `${x}px ${y}px`, zIndex: Math.round(ARM_PX - z) } as CSSProperties}
          onClick={() => moveCamera((pose) => viewFrom(pose, direction))}
        >
          {positive && axis.toUpperCase()}
        </button>
      ))}
    </div>
  );
}
