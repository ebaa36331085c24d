import type { ReactNode } from 'react';
import type { SceneNode } from '../../scene/document.ts';
import { MILLIMETRES_IN, UNITS, type Unit } from '../../scene/schema/unit.ts';
import { setFileUnit, setUnit } from '../../workbench/editing/units.ts';
import { keepInView } from '../../workbench/view/keep-in-view.ts';
import { attempt } from '../attempt.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Select } from '../widgets/select.tsx';

const UNIT_NAMES: Readonly<Record<Unit, string>> = {
  mm: 'Millimetres',
  cm: 'Centimetres',
  m: 'Metres',
  in: 'Inches',
  ft: 'Feet',
};

export function UnitRow({ label = 'Scene unit' }: { label?: string }): ReactNode {
  const unit = useScene(({ scene }) => scene.unit);
  return (
    <Row label={label}>
      <Select<Unit | 'none'>
        label={label}
        value={unit ?? 'none'}
        options={[{ value: 'none', text: 'None' }, ...UNITS.map((value) => ({ value, text: UNIT_NAMES[value] }))]}
        onChange={(chosen) => setUnit(workbench, chosen === 'none' ? undefined : chosen)}
      />
    </Row>
  );
}

/** The unit that the object's scale implies, if any does. Until the scene has a unit, it asks for that. */
export function FileUnitRow({ node }: { node: SceneNode }): ReactNode {
  const unit = useScene(({ scene }) => scene.unit);
  if (!unit) return <UnitRow />;
  const implies = (candidate: Unit): boolean =>
    node.scale.every(
      (factor) => Math.abs((Math.abs(factor) * MILLIMETRES_IN[unit]) / MILLIMETRES_IN[candidate] - 1) < 1e-9,
    );
  return (
    <Row label="File unit">
      <Segmented
        label="File unit"
        value={UNITS.find(implies)}
        options={UNITS.map((value) => ({ value, text: value, name: UNIT_NAMES[value] }))}
        onChange={(chosen) => attempt(() => keepInView(workbench, () => setFileUnit(workbench, node.id, chosen)))}
      />
    </Row>
  );
}
