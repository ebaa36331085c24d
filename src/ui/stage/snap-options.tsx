import type { ReactNode } from 'react';
import { LIMITS } from '../../scene/document.ts';
import { currentSteps } from '../../viewport/gizmo/gizmo.ts';
import { setSnapping } from '../../workbench/editing/snapping.ts';
import { formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { Fields } from '../widgets/fields.tsx';

/** The step of the current tool, while snapping is on. */
export function SnapOptions(): ReactNode {
  const { on } = useSession((session) => session.snapping);
  const unit = useScene(({ scene }) => scene.unit ?? 'units');
  const name = useSession(({ tool }) => (tool === 'rotate' ? 'degrees' : tool === 'scale' ? 'percent' : 'length'));
  const value = useSession(() => currentSteps(workbench)[name]);
  if (!on) return null;
  return (
    <>
      <Fields
        fields={[
          {
            kind: 'number',
            label: 'Snap to',
            value,
            format: formatNumber,
            perPixel: value / 100,
            accepts: (step) => step > 0 && step <= LIMITS.magnitude,
            onChange: (step) => setSnapping(workbench, { [name]: step }),
          },
        ]}
      />
      <span className="hint">{name === 'length' ? unit : name}</span>
    </>
  );
}
