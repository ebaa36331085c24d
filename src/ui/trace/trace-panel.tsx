import { Crosshair } from 'lucide-react';
import type { ReactNode } from 'react';
import { distance } from '../../geometry/maths/vec3.ts';
import { MAX_BOUNCES, type TraceSettings } from '../../geometry/rays/trace-settings.ts';
import { traceSettingsOf } from '../../runtime/trace-request.ts';
import { timelineSeconds } from '../../runtime/playback.ts';
import { setTraceSettings } from '../../workbench/view/trace.ts';
import { setView } from '../../workbench/view/view-settings.ts';
import { sliderField } from '../inspector/number-fields.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { ToneMapRow } from './tone-map-row.tsx';
import { samplesField, traceSwitch } from './trace-fields.ts';

function lockFocus(): void {
  const { position, target } = workbench.session.getState().camera;
  setTraceSettings(workbench, { focusDistance: distance(position, target) });
}

function FocusRows({ focusDistance }: Pick<TraceSettings, 'focusDistance'>): ReactNode {
  const follows: Field = {
    kind: 'switch',
    label: 'Autofocus',
    value: focusDistance === 0,
    onChange: (on) => (on ? setTraceSettings(workbench, { focusDistance: 0 }) : lockFocus()),
  };
  return (
    <>
      <Fields fields={[follows]} />
      {focusDistance === 0 ? (
        <p className="hint">What lies in the middle of the picture is sharp.</p>
      ) : (
        <>
          <p className="hint">
            Sharp at a distance of {Number(focusDistance.toPrecision(3))}. Double-click a surface to orbit around it.
          </p>
          <Button icon={Crosshair} wide onClick={lockFocus}>
            Focus on the orbit’s centre
          </Button>
        </>
      )}
    </>
  );
}

export default function TracePanel(): ReactNode {
  const view = useScene(({ scene }) => scene.view);
  const settings = traceSettingsOf({ view });
  const slider = (label: string, name: 'bounces' | 'aperture' | 'shutterSeconds', max: number, step: number): Field =>
    sliderField(label, settings[name], (value, options) => setTraceSettings(workbench, { [name]: value }, options), {
      min: 0,
      max: Math.max(max, settings[name]),
      step,
    });
  const exposure = sliderField(
    'Exposure',
    view.exposure,
    (stops, options) => setView(workbench, { exposure: stops }, options),
    {
      min: -4,
      max: 4,
      step: 0.1,
    },
  );
  const fields = [
    samplesField(settings.samples),
    slider('Bounces', 'bounces', MAX_BOUNCES, 1),
    traceSwitch('Denoise', 'denoise', settings),
    traceSwitch('Ground shadow', 'ground', settings),
    exposure,
    ...(timelineSeconds(workbench.runtime) > 0 ? [slider('Shutter (s)', 'shutterSeconds', 0.1, 0.001)] : []),
    slider('Aperture', 'aperture', 0.1, 0.001),
  ];
  return (
    <>
      <ToneMapRow toneMap={settings.toneMap} />
      <Fields fields={fields} />
      {settings.aperture > 0 && <FocusRows focusDistance={settings.focusDistance} />}
    </>
  );
}
