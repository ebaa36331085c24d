import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Transform } from '../../scene/document.ts';
import { moveFrame, releaseFrame } from '../../viewport/splat-tools/selection-frame.ts';
import { splatToolStore } from '../../viewport/splat-tools/store.ts';
import { placeVolume } from '../../viewport/splat-tools/volume-tool.ts';
import { formatNumber } from '../format.ts';
import { isFactor, positionField, useRotationField } from '../inspector/number-fields.ts';
import { workbench } from '../page-workbench.ts';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Section } from '../widgets/section.tsx';
import { MOVING_TOOLS } from './commands.ts';

interface NumbersProps {
  readonly kind: 'sphere' | 'box' | 'selection';
  readonly transform: Transform;
  readonly onChange: (patch: Partial<Transform>) => void;
}

const TITLES = { sphere: 'Sphere', box: 'Box', selection: 'Transform' };

function Numbers({ kind, transform: { position, rotation, scale }, onChange }: NumbersProps): ReactNode {
  const turn = useRotationField(rotation, (next) => onChange({ rotation: next }));
  const style = {
    format: formatNumber,
    perPixel: scale[0] / 100,
    accepts: (value: number) => value >= 1e-6 && isFactor(2 * value),
  };
  const sizes: Record<typeof kind, Field> = {
    sphere: {
      ...style,
      kind: 'number',
      label: 'Radius',
      value: scale[0],
      onChange: (r) => onChange({ scale: [r, r, r] }),
    },
    box: {
      ...style,
      kind: 'vector',
      label: 'Size',
      value: vec3.scale(scale, 2),
      onChange: (size) => onChange({ scale: vec3.scale(size, 0.5) }),
    },
    selection: {
      ...style,
      kind: 'vector',
      label: 'Scale',
      value: scale,
      onChange: (next) => onChange({ scale: next }),
    },
  };
  const fields = [
    positionField(position, (next) => onChange({ position: next })),
    ...(kind === 'sphere' ? [] : [turn]),
    sizes[kind],
  ];
  // The splats follow a moment later, and only then may the undo step be closed.
  const releasing = (field: Field): Field => {
    const change = field.onChange as (value: unknown, finished: boolean) => void;
    const onFieldChange = (value: unknown, finished: boolean): void => {
      change(value, false);
      if (finished) releaseFrame(workbench);
    };
    return { ...field, onChange: onFieldChange };
  };
  return (
    <Section title={TITLES[kind]}>
      <div className="transform">
        <Fields fields={fields.map(releasing)} />
      </div>
    </Section>
  );
}

/** The numbers of whatever has the gizmo. */
export function PlacingSection(): ReactNode {
  const { tool, volume, frame } = useStore(splatToolStore(workbench));
  if (volume && (tool === 'sphere' || tool === 'box'))
    return <Numbers kind={tool} transform={volume} onChange={(patch) => placeVolume(workbench, patch)} />;
  if (!frame || !(tool in MOVING_TOOLS)) return null;
  return (
    <Numbers kind="selection" transform={frame} onChange={(patch) => moveFrame(workbench, { ...frame, ...patch })} />
  );
}
