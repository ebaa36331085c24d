import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { LIMITS } from '../../scene/document.ts';
import { setSnapping, snappingStore } from '../../scene/snapping.ts';
import { currentSteps } from '../../viewport/gizmo/gizmo.ts';
import { formatNumber } from '../format.ts';
import { useScene, useSession } from '../stores.ts';
import { Fields } from '../widgets/fields.tsx';

/** The step of the current tool, while snapping is on. */
export function SnapOptions(): ReactNode {
  const { on } = useStore(snappingStore);
  const unit = useScene(({ scene }) => scene.unit ?? 'units');
  const name = useSession(({ tool }) => (tool === 'rotate' ? 'degrees' : tool === 'scale' ? 'percent' : 'length'));
  const value = useSession(() => currentSteps()[name]);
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
            onChange: (step) => setSnapping({ [name]: step }),
          },
        ]}
      />
      <span className="hint">{name === 'length' ? unit : name}</span>
    </>
  );
}
