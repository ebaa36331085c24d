import { lazy, type ReactNode } from 'react';
import type { SplatFilter, SplatViewMode } from '../../geometry/splats/splat-display.ts';
import type { ViewSettings } from '../../scene/document.ts';
import { moveCamera } from '../../viewport/move-camera.ts';
import type { Overlays } from '../../workbench/session.ts';
import { setView } from '../../workbench/view/view-settings.ts';
import { COMMANDS } from '../commands.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSceneHasSplats, useSession } from '../stores.ts';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { OnDemand } from '../widgets/on-demand.tsx';
import { Row, Section } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { DiagnosticsSection } from './diagnostics-section.tsx';
import { inGesture } from './in-gesture.ts';
import { UnitRow } from './unit-rows.tsx';

const EnvironmentSection = lazy(() => import('../trace/environment-section.tsx'));

const SH_DEGREES = ['0', '1', '2', '3'].map((value) => ({ value, text: value, name: `Degree ${value}` }));
const SPLAT_VIEWS: readonly { value: SplatViewMode; text: string }[] = [
  { value: 'color', text: 'Colour' },
  { value: 'centers', text: 'Centres' },
  { value: 'rings', text: 'Rings' },
  { value: 'depth', text: 'Depth' },
];
const SPLAT_FILTERS: readonly { value: SplatFilter; text: string }[] = [
  { value: 'auto', text: 'As the file says' },
  { value: 'classic', text: 'Classic' },
  { value: 'antialiased', text: 'Anti-aliased' },
  { value: 'mip', text: 'Mip-Splatting' },
];

function CameraSection(): ReactNode {
  const exposure = useScene(({ scene }) => scene.view.exposure);
  const fieldOfView = useSession(({ camera }) => camera.fieldOfViewDegrees);
  const flat = useSession(({ camera }) => camera.orthographic ?? false);
  const roll = useSession(({ camera }) => camera.rollDegrees ?? 0);
  const steady = useSession((session) => session.steadyFrameRate);
  const plain = useSession((session) => session.plainPicture ?? false);
  const fields: Field[] = [
    { kind: 'switch', label: 'Orthographic', value: flat, onChange: COMMANDS.orthographic.run },
    {
      kind: 'slider',
      label: 'Field of view',
      value: fieldOfView,
      min: 10,
      max: 120,
      step: 1,
      onChange: (fieldOfViewDegrees) => moveCamera(workbench, (pose) => ({ ...pose, fieldOfViewDegrees })),
    },
    {
      kind: 'slider',
      label: 'Roll',
      value: roll,
      min: -180,
      max: 180,
      step: 1,
      onChange: (rollDegrees) => moveCamera(workbench, (pose) => ({ ...pose, rollDegrees })),
    },
    {
      kind: 'slider',
      label: 'Exposure',
      value: exposure,
      min: -4,
      max: 4,
      step: 0.1,
      onChange: inGesture('exposure', (stops, options) => setView(workbench, { exposure: stops }, options)),
    },
    {
      kind: 'switch',
      label: 'Hold frame rate',
      value: steady,
      onChange: (on) => workbench.session.setState({ steadyFrameRate: on }),
    },
    {
      kind: 'switch',
      label: 'Plain picture',
      value: plain,
      onChange: (on) => workbench.session.setState({ plainPicture: on }),
    },
  ];
  return (
    <Section title="Camera">
      <Fields fields={fields} />
    </Section>
  );
}

function SplatSection(): ReactNode {
  const view = useScene(({ scene }) => scene.view);
  const scale: Field = {
    kind: 'slider',
    label: 'Splat scale',
    value: view.splatScale,
    min: 0,
    max: 2,
    step: 0.01,
    onChange: inGesture('splat scale', (splatScale, options) => setView(workbench, { splatScale }, options)),
  };
  const shown: Field = {
    kind: 'choice',
    label: 'Show as',
    value: view.splatView ?? 'color',
    options: SPLAT_VIEWS,
    onChange: (value) => setView(workbench, { splatView: value as SplatViewMode }),
  };
  const filter: Field = {
    kind: 'choice',
    label: 'Filter',
    value: view.splatFilter ?? 'auto',
    options: SPLAT_FILTERS,
    disabled: view.splatView === 'centers' || view.splatView === 'rings',
    onChange: (value) => setView(workbench, { splatFilter: value as SplatFilter }),
  };
  return (
    <Section title="Splats">
      <Fields fields={[shown, filter, { ...scale, disabled: view.splatView === 'centers' }]} />
      <Row label="SH degree">
        <Segmented
          label="SH degree"
          value={String(view.maxShDegree)}
          options={SH_DEGREES}
          onChange={(degree) => setView(workbench, { maxShDegree: Number(degree) as ViewSettings['maxShDegree'] })}
        />
      </Row>
    </Section>
  );
}

function OverlaySection(): ReactNode {
  const overlays = useSession((session) => session.overlays);
  const toggle = (label: string, name: keyof Overlays): Field => ({
    kind: 'switch',
    label,
    value: overlays[name],
    onChange: (on) => workbench.session.setState({ overlays: { ...overlays, [name]: on } }),
  });
  return (
    <Section title="Guides">
      <UnitRow />
      <Fields fields={[toggle('Grid', 'grid'), toggle('Axes', 'axes'), toggle('Pins and labels', 'annotations')]} />
    </Section>
  );
}

export function ViewInspector(): ReactNode {
  const hasSplats = useSceneHasSplats();
  return (
    <>
      <CameraSection />
      <OnDemand>
        <EnvironmentSection />
      </OnDemand>
      {hasSplats && <SplatSection />}
      <OverlaySection />
      <DiagnosticsSection />
    </>
  );
}
