import type { CSSProperties, ReactNode } from 'react';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { worldFromPose } from '../../scene/view-camera.ts';
import { STANDARD_VIEWS, type StandardView } from '../../scene/view-pose.ts';
import { lookFrom } from '../../workbench/editing/saved-views.ts';
import { workbench } from '../page-workbench.ts';
import { useSession } from '../stores.ts';

const ARM_PX = 28;
const SIDES: readonly { name: string; axis: string; view: StandardView; positive: boolean }[] = [
  { name: 'the right', axis: 'x', view: 'right', positive: true },
  { name: 'above', axis: 'y', view: 'top', positive: true },
  { name: 'the front', axis: 'z', view: 'front', positive: true },
  { name: 'the left', axis: 'x', view: 'left', positive: false },
  { name: 'below', axis: 'y', view: 'bottom', positive: false },
  { name: 'behind', axis: 'z', view: 'back', positive: false },
];

/** The world's axes as the camera sees them. Each end is a button that looks from that side. */
export function Compass(): ReactNode {
  const pose = useSession((session) => session.camera);
  const shown = useSession((session) => session.overlays.axes);
  if (!shown) return null;
  const viewFromWorld = mat4.invert(worldFromPose(pose));
  const ends = SIDES.map((side) => {
    const [x, y, z] = mat4.transformDirection(viewFromWorld, STANDARD_VIEWS[side.view]).map((part) => part * ARM_PX);
    return { ...side, x, y, z, color: `var(--axis-${side.axis})` };
  });
  return (
    <div className="compass" role="group" aria-label="Standard views">
      <svg viewBox="-42 -42 84 84" aria-hidden>
        {ends.map(({ name, x, y, color, positive }) => positive && <line key={name} x2={x} y2={y} stroke={color} />)}
      </svg>
      {ends.map(({ name, axis, view, positive, x, y, z, color }) => (
        <button
          key={name}
          aria-label={`Look from ${name}`}
          title={`Look from ${name}`}
          style={{ '--axis': color, translate: `${x}px ${y}px`, zIndex: Math.round(ARM_PX - z) } as CSSProperties}
          onClick={() => lookFrom(workbench, view)}
        >
          {positive && axis.toUpperCase()}
        </button>
      ))}
    </div>
  );
}
