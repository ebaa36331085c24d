import { DraftingCompass, MessageSquareText, Ruler } from 'lucide-react';
import type { ReactNode } from 'react';
import { subtract } from '../../geometry/maths/vec3.ts';
import { assembledAnchor, measure } from '../../scene/anchors.ts';
import { LIMITS, type Scene } from '../../scene/document.ts';
import { findIn } from '../../scene/items.ts';
import type { Anchor, Measurement, Note } from '../../scene/schema/annotations.ts';
import { calibrate, setNoteText } from '../../workbench/editing/annotations.ts';
import { attempt } from '../attempt.ts';
import { formatLength, formatNumber } from '../format.ts';
import { formatMeasurement } from '../item-looks.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Fields } from '../widgets/fields.tsx';
import { Facts, Section } from '../widgets/section.tsx';
import { isFactor } from './number-fields.ts';
import { ObjectTitle } from './object-title.tsx';
import { UnitRow } from './unit-rows.tsx';

function pinnedTo(scene: Scene, anchors: readonly Anchor[]): [string, string] {
  const names = anchors.map(({ node }) => findIn(scene, 'nodes', node)?.name ?? 'The world');
  return ['Pinned to', [...new Set(names)].join(', ')];
}

export function NoteInspector({ note }: { note: Note }): ReactNode {
  const scene = useScene((state) => state.scene);
  return (
    <ObjectTitle icon={MessageSquareText} name={`Note ${scene.notes.indexOf(note) + 1}`} kind="Pinned note">
      <textarea
        className="text-box"
        aria-label="Text"
        value={note.text}
        maxLength={LIMITS.textLength}
        onChange={({ target }) => setNoteText(workbench, note.id, target.value, { gesture: note.id })}
        onBlur={workbench.history.endGesture}
      />
      <Facts facts={[pinnedTo(scene, [note.at])]} />
    </ObjectTitle>
  );
}

export function MeasurementInspector({ measurement }: { measurement: Measurement }): ReactNode {
  const scene = useScene((state) => state.scene);
  const [measured, name] = [measure(workbench.runtime, measurement), formatMeasurement(scene, measurement)];
  const pinned = pinnedTo(scene, measurement.points);
  if ('degrees' in measured) {
    return (
      <ObjectTitle icon={DraftingCompass} name={name} kind="Angle">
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
