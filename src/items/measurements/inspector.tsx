import { Ruler } from 'lucide-react';
import type { ReactNode } from 'react';
import { subtract } from '../../geometry/maths/vec3.ts';
import { assembledAnchor } from '../../scene/anchors.ts';
import { attempt } from '../../ui/attempt.ts';
import { formatLength, formatNumber } from '../../ui/format.ts';
import { isFactor } from '../../ui/inspector/number-fields.ts';
import { ObjectTitle } from '../../ui/inspector/object-title.tsx';
import { pinnedTo } from '../../ui/inspector/pinned-to.ts';
import { UnitRow } from '../../ui/inspector/unit-rows.tsx';
import { workbench } from '../../ui/page-workbench.ts';
import { useScene } from '../../ui/stores.ts';
import { Fields } from '../../ui/widgets/fields.tsx';
import { Facts, Section } from '../../ui/widgets/section.tsx';
import { calibrate } from './actions.ts';
import { kindOfMeasurement, MEASUREMENT_NAMES, type Measurement } from './kind.ts';
import { formatMeasurement, measure } from './measure.ts';
import { MEASUREMENT_ICONS } from './wording.tsx';

export default function MeasurementInspector({ value: measurement }: { value: Measurement }): ReactNode {
  const scene = useScene((state) => state.scene);
  const [measured, name] = [measure(workbench.runtime, measurement), formatMeasurement(workbench.runtime, measurement)];
  const pinned = pinnedTo(scene, measurement.points);
  if (!('distance' in measured)) {
    const kind = kindOfMeasurement(measurement);
    return (
      <ObjectTitle icon={MEASUREMENT_ICONS[kind]} name={name} kind={MEASUREMENT_NAMES[kind]}>
        <Facts facts={[pinned]} />
      </ObjectTitle>
    );
  }
  const [from, to] = measurement.points.map((anchor) => assembledAnchor(workbench.runtime, anchor));
  const spans = subtract(to, from).map(
    (span, axis) => [`Along ${'XYZ'[axis]}`, formatLength(Math.abs(span), scene.unit)] as const,
  );
  return (
    <>
      <ObjectTitle icon={Ruler} name={name} kind="Distance">
        <Facts facts={[...spans, pinned]} />
      </ObjectTitle>
      <Section title="True size">
        <UnitRow />
        <Fields
          fields={[
            {
              kind: 'number',
              label: 'True length',
              value: measured.distance,
              format: formatNumber,
              perPixel: measured.distance / 200,
              accepts: (length) => length > 0 && isFactor(length),
              onChange: (length, finished) => finished && attempt(() => calibrate(workbench, measurement.id, length)),
            },
          ]}
        />
        <p className="hint">Type what this distance really is, and the object is scaled to match.</p>
      </Section>
    </>
  );
}
