import { useEffect, useEffectEvent, type ReactNode } from 'react';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { NodeId } from '../../scene/document.ts';
import type { PointerTool } from '../../viewport/pointer-tool.ts';
import { takePointer } from '../../viewport/store.ts';
import { pick } from '../../workbench/rays/pick.ts';
import { workbench } from '../page-workbench.ts';
import { useEscape } from '../stage/use-escape.ts';

interface SurfaceClicksProps extends Pick<PointerTool, 'paint'> {
  readonly id: NodeId;
  /** Gets the point of the world that was clicked on the object. */
  readonly onClick: (point: Vec3) => void;
  readonly onLeave: () => void;
  /** Says what to click. */
  readonly children: ReactNode;
}

/** While it is on show, clicks in the viewport go to one object's surface, and Escape leaves. */
export function SurfaceClicks({ id, paint, onClick, onLeave, children }: SurfaceClicksProps): ReactNode {
  const report = useEffectEvent(onClick);
  useEffect(
    () =>
      takePointer(workbench, {
        cursor: 'crosshair',
        paint,
        click: ({ inFrame }) =>
          void workbench.jobs.alertOnFailure(
            pick(workbench, ...inFrame).then((hit) => hit?.node === id && report(hit.point)),
          ),
      }),
    [id, paint],
  );
  useEscape(onLeave);
  return <p className="hint">{children}</p>;
}
