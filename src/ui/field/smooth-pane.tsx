import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { SceneNode } from '../../scene/document.ts';
import { fieldStore } from '../../workbench/spectrum/field-view.ts';
import { smoothNode, type FieldAnalysis } from '../../workbench/spectrum/field.ts';
import { workbench } from '../page-workbench.ts';
import { short } from '../spectrum/probe.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Fields } from '../widgets/fields.tsx';

export function SmoothPane({ node, field: { voxelSize } }: { node: SceneNode; field: FieldAnalysis }): ReactNode {
  const resolution = useStore(fieldStore(workbench), (state) => state.resolution);
  const [wavelength, setWavelength] = useState(8 * voxelSize);
  const [busy, start] = useAction();
  const apply = (): void => start(smoothNode(workbench, node.id, { resolution, wavelength }));
  const slider = {
    kind: 'slider',
    label: 'Wavelength',
    value: wavelength,
    min: 2 * voxelSize,
    max: (resolution / 4) * voxelSize,
    step: voxelSize / 2,
    format: short,
    onChange: setWavelength,
  } as const;
  return (
    <div className="spectrum-filter">
      <Fields fields={[slider]} />
      <footer>
        <p className="hint">
          Takes bumps shorter than {short(wavelength)} units out of the field, and remeshes it as a smooth solid of{' '}
          {resolution} voxels. The original stays in the scene, hidden.
        </p>
        <Button variant="primary" disabled={busy} onClick={apply}>
          Apply
        </Button>
      </footer>
    </div>
  );
}
