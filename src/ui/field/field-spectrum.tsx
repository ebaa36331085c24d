import { useEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { decibels } from '../../geometry/pictures/spectrum-settings.ts';
import type { Axis } from '../../ops/field/slices.ts';
import type { SceneNode } from '../../scene/document.ts';
import {
  exportFieldSpectrum,
  FIELD_RANGE_DB,
  fieldStore,
  showFieldSpectrum,
} from '../../workbench/spectrum/field-view.ts';
import type { FieldAnalysis } from '../../workbench/spectrum/field.ts';
import { workbench } from '../page-workbench.ts';
import { planeExports, SpectrumLayout, type Export, type Pane } from '../spectrum/layout.tsx';
import { Plot } from '../spectrum/plot.tsx';
import { Fields } from '../widgets/fields.tsx';
import { Select } from '../widgets/select.tsx';
import { AgreementPane } from './agreement-pane.tsx';
import { AXIS_NAMES, SlicePane } from './slice-pane.tsx';
import { SmoothPane } from './smooth-pane.tsx';
import './field.css';

const RESOLUTIONS = [32, 64, 128, 192, 256, 384].map((voxels) => ({ value: String(voxels), text: `${voxels} voxels` }));
const AXES = AXIS_NAMES.map((name, axis) => ({ value: String(axis), text: `Across ${name}` }));

function PowerPane({ field }: { field: FieldAnalysis }): ReactNode {
  const { axis, frequency } = useStore(fieldStore(workbench));
  const { voxelSize } = field;
  const slider = {
    kind: 'slider',
    label: `Frequency ${AXIS_NAMES[axis]}`,
    value: frequency / voxelSize,
    min: 0,
    max: 0.5 / voxelSize,
    step: 1 / field.size[axis] / voxelSize,
    format: (cycles: number) => String(Number(cycles.toPrecision(3))),
    onChange: (value: number) => fieldStore(workbench).setState({ frequency: value * voxelSize }),
  } as const;
  return (
    <div className="field-column">
      <Plot
        label="Radial power"
        unit="dB by cycles/unit"
        frequencies={field.frequencies.map((cycles) => cycles * voxelSize)}
        curves={[{ name: 'Radial power', values: field.power.map(decibels), tone: 'accent' }]}
        range={[FIELD_RANGE_DB.low - 10, 0]}
        spacing={voxelSize}
      />
      <Fields key={axis} fields={[slider]} />
    </div>
  );
}

async function fieldFile(format: 'csv' | 'npy'): Promise<File> {
  const { field } = fieldStore(workbench).getState();
  if (!field) throw new Error('There is no spectrum to export yet.');
  return exportFieldSpectrum(workbench, field, format);
}

const EXPORTS: readonly Export[] = [
  ...planeExports('field spectrum').filter(({ text }) => text === 'PNG'),
  { text: 'NPY', hint: 'The complex bins, in 3D', file: () => fieldFile('npy') },
  { text: 'CSV', hint: 'The radial power', file: () => fieldFile('csv') },
];

/** The Spectrum tab for a mesh's distance field. */
export default function FieldSpectrum({ node, picker }: { node: SceneNode; picker: ReactNode }): ReactNode {
  const { resolution, axis, field } = useStore(fieldStore(workbench));
  useEffect(() => showFieldSpectrum(workbench, node.id, resolution), [node.id, node.asset, node.parts, resolution]);

  const waiting = (
    <p className="hint" role="status">
      Measuring the distance field…
    </p>
  );
  const panes: Pane[] = [
    { name: 'Field', content: field ? <SlicePane key={axis} field={field} axis={axis} /> : waiting },
    { name: 'Power', content: field ? <PowerPane field={field} /> : waiting },
    { name: 'Agreement', content: <AgreementPane key={node.id} node={node} /> },
    { name: 'Smooth', content: field ? <SmoothPane node={node} field={field} /> : waiting },
  ];
  const controls = (
    <>
      <Select
        label="Resolution"
        value={String(resolution)}
        options={RESOLUTIONS}
        onChange={(chosen) => fieldStore(workbench).setState({ resolution: Number(chosen) })}
      />
      <Select
        label="Slice"
        value={String(axis)}
        options={AXES}
        onChange={(chosen) => fieldStore(workbench).setState({ axis: Number(chosen) as Axis })}
      />
    </>
  );
  const scale = { unit: 'unit', spacing: field?.voxelSize ?? 1 };
  return <SpectrumLayout {...{ picker, controls, panes, scale }} exports={EXPORTS} />;
}
