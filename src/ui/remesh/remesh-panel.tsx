import { MousePointer2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { REMESH_RANGES, type RemeshMode, type RemeshSettings } from '../../geometry/remesh-settings.ts';
import { useScene, useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Placeholder, Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Figures } from './figures.tsx';
import { changeSettings, findTarget, panelStore, startRun } from './runs.ts';
import './remesh.css';

const MODES: readonly { value: RemeshMode; text: string; about: string }[] = [
  {
    value: 'solid',
    text: 'Solid',
    about: 'The outer surface, with holes closed. Lone sheets get the thickness, in voxels.',
  },
  { value: 'shell', text: 'Shell', about: 'A wall around every surface, with the thickness in voxels.' },
];

const FACE_COUNTS = [1_000, 5_000, 20_000, 50_000, 100_000, 250_000, 1_000_000];

function fieldsOf({ resolution, thickness, faces }: RemeshSettings): Field[] {
  const counts = [...new Set([...FACE_COUNTS, faces ?? FACE_COUNTS[0]])].sort((a, b) => a - b);
  return [
    {
      kind: 'slider',
      label: 'Resolution',
      value: resolution,
      min: REMESH_RANGES.resolution.min,
      max: REMESH_RANGES.resolution.max,
      step: 1,
      onChange: (value) => changeSettings({ resolution: value }),
    },
    {
      kind: 'slider',
      label: 'Thickness',
      value: thickness,
      min: REMESH_RANGES.thickness.min,
      max: REMESH_RANGES.thickness.max,
      step: 0.25,
      onChange: (value) => changeSettings({ thickness: value }),
    },
    {
      kind: 'choice',
      label: 'Triangles',
      value: String(faces ?? 0),
      options: [
        { value: '0', text: 'All' },
        ...counts.map((count) => ({ value: String(count), text: `At most ${count.toLocaleString('en')}` })),
      ],
      onChange: (value) => changeSettings({ faces: Number(value) || undefined }),
    },
  ];
}

export function RemeshPanel(): ReactNode {
  const nodes = useScene(({ scene }) => scene.nodes);
  const selection = useSession((session) => session.selection);
  const assets = useSession((session) => session.assets);
  const { settings, reports, running } = useStore(panelStore);
  const target = findTarget(nodes, { selection, assets });
  if (!target) return <Placeholder icon={MousePointer2}>Select a mesh to rebuild it as a watertight one.</Placeholder>;

  const report = target.result && reports[target.result.id];
  const busy = running.has(target.source.id);
  return (
    <>
      <p className="remesh-subject">{target.source.name}</p>
      <div className="remesh-settings">
        <Row label="Mode">
          <Segmented label="Mode" value={settings.mode} options={MODES} onChange={(mode) => changeSettings({ mode })} />
        </Row>
        <Fields fields={fieldsOf(settings)} />
      </div>
      <p className="hint">
        {MODES.find(({ value }) => value === settings.mode)?.about} Resolution counts voxels along the longest side.
      </p>
      <Button variant="primary" wide onClick={() => void startRun(target)}>
        Apply
      </Button>
      {busy ? (
        <p className="hint remesh-wait" role="status">
          Working… The original stays in the scene, hidden.
        </p>
      ) : (
        report && <Figures report={report} />
      )}
    </>
  );
}
