import type { ReactNode } from 'react';
import { createStore, useStore } from 'zustand';
import { MAX_PICTURE_SIDE_PX } from '../../geometry/pictures/raster-image.ts';
import { traceSettingsOf } from '../../runtime/trace-request.ts';
import { makeStill } from '../../workbench/view/still.ts';
import { saveToDisk } from '../files/save-to-disk.ts';
import { workbench } from '../page-workbench.ts';
import { FINISH_COMMANDS } from '../shading-commands.ts';
import { useScene, useSceneHasSplats } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { ToneMapRow } from './tone-map-row.tsx';
import { rendererField, samplesField, traceSwitch } from './trace-fields.ts';

const LONG_SIDES = ['1280', '1920', '3840', '7680'].map((value) => ({ value, text: value }));

interface Choices {
  readonly longSide: number;
  readonly size?: readonly [number, number];
  readonly traced?: boolean;
  readonly transparent: boolean;
}

/** What has not been chosen is as in the viewport. They last while the page is open. */
const choices = createStore<Choices>(() => ({ longSide: 1920, transparent: false }));

function viewportShaped(longSide: number): [number, number] {
  const aspect = workbench.runtime.screen.aspect;
  const side = (share: number): number => Math.max(1, Math.round(longSide * Math.min(1, share)));
  return [side(aspect), side(1 / aspect)];
}

export default function StillPanel(): ReactNode {
  const view = useScene(({ scene }) => scene.view);
  const { longSide, size, traced = view.traced ?? false, transparent } = useStore(choices);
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
  const trace = traceSettingsOf({ view });
  const { label: groundLabel, isOn, run } = FINISH_COMMANDS.groundShadow;
  const ground: Field[] = useSceneHasSplats()
    ? []
    : [{ kind: 'switch', label: groundLabel, value: isOn(), onChange: run }];
  const fields: Field[] = [
    side('Width', width, (typed) => [typed, height]),
    side('Height', height, (typed) => [width, typed]),
    rendererField(traced, (on) => choices.setState({ traced: on })),
    ...(traced ? [samplesField(trace.samples), traceSwitch(groundLabel, 'ground', trace)] : ground),
    {
      kind: 'switch',
      label: 'Transparent',
      value: transparent,
      onChange: (on) => choices.setState({ transparent: on }),
    },
  ];
  const save = (): void =>
    void workbench.jobs.alertOnFailure(makeStill(workbench, { width, height, traced, transparent }).then(saveToDisk));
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
      {traced && <ToneMapRow toneMap={trace.toneMap} />}
      <p className="hint">The view from here, without the grid and the other overlays.</p>
      <Button variant="primary" wide onClick={save}>
        Download PNG
      </Button>
    </>
  );
}
