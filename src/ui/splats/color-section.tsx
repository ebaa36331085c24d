import { RotateCcw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { NO_ADJUSTMENT, type ColorAdjustment } from '../../geometry/splats/splat-edits.ts';
import { latestOnly } from '../../runtime/reaction.ts';
import { takeUpVolume } from '../../viewport/splat-tools/volume-tool.ts';
import { adjustSplatColor } from '../../workbench/splats/edit.ts';
import { splatStore } from '../../workbench/splats/store.ts';
import { SPLAT_DRAGS } from '../../workbench/splats/summary.ts';
import { perWorkbench } from '../../workbench/workbench.ts';
import { workbench } from '../page-workbench.ts';
import { IconButton } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Section } from '../widgets/section.tsx';
import { useShownCount } from './use-shown-count.ts';

const SLIDERS = [
  ['brightness', 'Brightness', -3, 3],
  ['contrast', 'Contrast', 0, 2],
  ['saturation', 'Saturation', 0, 2],
  ['hue', 'Hue', -180, 180],
  ['temperature', 'Temperature', -1, 1],
  ['tint', 'Tint', -1, 1],
  ['opacity', 'Opacity', 0, 2],
] as const;

const slidersOf = perWorkbench(({ jobs }) =>
  latestOnly(jobs, (wanted: ColorAdjustment) => adjustSplatColor(workbench, wanted, SPLAT_DRAGS.color)),
);

const showTint = (tinted: boolean) => (): void => splatStore(workbench).setState({ tinted });

export function ColorSection(): ReactNode {
  const { adjustment, splats } = useStore(splatStore(workbench), ({ summary }) => summary);
  const selected = useShownCount();
  const [dragged, setDragged] = useState<{ from: ColorAdjustment; to: ColorAdjustment }>();
  const values = dragged?.from === adjustment ? dragged.to : adjustment;
  const change = (to: ColorAdjustment, finished: boolean): void => {
    takeUpVolume(workbench);
    setDragged({ from: adjustment, to });
    slidersOf(workbench).send(to);
    if (finished) void slidersOf(workbench).caughtUp().then(workbench.history.endGesture);
  };
  const fields = SLIDERS.map(([name, label, min, max]): Field => {
    const onChange = (value: number, finished: boolean): void =>
      change({ ...values, [name]: Number(value.toFixed(2)) }, finished);
    const step = name === 'hue' ? 1 : 0.01;
    return { kind: 'slider', label, value: values[name], min, max, step, disabled: splats === 0, onChange };
  });
  const untouched = SLIDERS.every(([name]) => values[name] === NO_ADJUSTMENT[name]);
  const reset = (
    <IconButton
      icon={RotateCcw}
      label="Reset the colour"
      disabled={untouched}
      onClick={() => change(NO_ADJUSTMENT, true)}
    />
  );
  return (
    <Section name="Colour" title={selected !== 0 ? 'Colour of the selection' : 'Colour'} action={reset}>
      {/* The selection's tint would hide what the sliders do. */}
      <div
        onPointerEnter={showTint(false)}
        onPointerLeave={showTint(true)}
        onFocus={showTint(false)}
        onBlur={showTint(true)}
      >
        <Fields fields={fields} />
      </div>
    </Section>
  );
}
