import type { ReactNode } from 'react';
import { createStore, useStore } from 'zustand';
import { MAX_PICTURE_SIDE_PX } from '../../geometry/raster-image.ts';
import { viewportAspect } from '../../workbench/view/frames.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { makeStill } from '../../workbench/view/still.ts';
import { traceSettingsOf } from '../../workbench/view/trace.ts';
import { saveToDisk } from '../files/save-to-disk.ts';
import { useScene } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { samplesField } from './samples-field.ts';

const LONG_SIDES = ['1280', '1920', '3840', '7680'].map((value) => ({ value, text: value }));

/** Until a side is typed, the picture has the viewport's shape. They last while the page is open. */
const choices = createStore<{ longSide: number; size?: readonly [number, number]; transparent: boolean }>(() => ({
  longSide: 1920,
  transparent: false,
}));

function viewportShaped(longSide: number): [number, number] {
  const aspect = viewportAspect();
  const side = (share: number): number => Math.max(1, Math.round(longSide * Math.min(1, share)));
  return [side(aspect), side(1 / aspect)];
}

export default function StillPanel(): ReactNode {
  const { longSide, size, transparent } = useStore(choices);
  const view = useScene(({ scene }) => scene.view);
  const [width, height] = size ?? viewportShaped(longSide);
  const side = (label: string, value: number, sizeWith: (side: number) => [number, number]): Field => ({
    kind: 'number',
    label,
    value,
    format: (px) => px.toFixed(0),
    perPixel: 1,
    accepts: (px) => px >= 1 && px <= MAX_PICTURE_SIDE_PX,
    onChange: (typed) => choices.setState({ size: sizeWith(Math.round(typed)) }),
  });
  const fields: Field[] = [
    side('Width', width, (typed) => [typed, height]),
    side('Height', height, (typed) => [width, typed]),
    ...(view.traced ? [samplesField(traceSettingsOf({ view }).samples)] : []),
    {
      kind: 'switch',
      label: 'Transparent',
      value: transparent,
      onChange: (on) => choices.setState({ transparent: on }),
    },
  ];
  const save = (): void => void alertOnFailure(makeStill({ width, height, transparent }).then(saveToDisk));
  return (
    <>
      <Row label="Longer side">
        <Segmented
          label="Longer side"
          value={size ? undefined : String(longSide)}
          options={LONG_SIDES}
          onChange={(chosen) => choices.setState({ longSide: Number(chosen), size: undefined })}
        />
      </Row>
      <Fields fields={fields} />
      <p className="hint">
        The view from here, {view.traced ? 'traced' : 'not traced'}, without the grid and the other overlays.
      </p>
      <Button variant="primary" wide onClick={save}>
        Download PNG
      </Button>
    </>
  );
}
