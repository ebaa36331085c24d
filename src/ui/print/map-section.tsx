import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { meanScale } from '../../geometry/maths/mat4.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { showPrintMap } from '../../workbench/print/maps.ts';
import type { PrintOptions } from '../../workbench/print/scale.ts';
import { mapKeyOf, printMapStore, USUAL_OVERHANG, type PrintMapKind } from '../../workbench/print/store.ts';
import { LengthRow, useThinLimit } from '../health/print-rows.tsx';
import { workbench } from '../page-workbench.ts';
import { repairPanelStore, startRepair } from '../repair/store.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Section } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';

const KINDS = [
  { value: 'none', text: 'Off' },
  { value: 'overhangs', text: 'Overhangs' },
  { value: 'walls', text: 'Thin walls' },
] as const;

/** A drag of the gizmo or a slider changes the map's subject every frame. */
const SETTLE_MS = 120;

interface MapProps {
  readonly node: SceneNode;
  readonly options: PrintOptions & { readonly millimetresPerUnit: number };
}

export function MapSection({ node, options: { parts, millimetresPerUnit } }: MapProps): ReactNode {
  const [kind, setKind] = useState<PrintMapKind | 'none'>('none');
  const [degrees, setDegrees] = useState(USUAL_OVERHANG);
  const [thinLimit, setThinLimit] = useThinLimit(node);
  const figures = useStore(printMapStore(workbench), ({ shown }) => shown?.figures);
  const isBusy = useStore(repairPanelStore, (state) => state.isBusy);
  const [{ id }, key, limit] = [node, mapKeyOf(node), kind === 'walls' ? thinLimit : degrees];
  useEffect(() => {
    if (kind === 'none') return undefined;
    const showing = new AbortController();
    const options = { parts, millimetresPerUnit, limit, signal: showing.signal };
    const show = async (): Promise<unknown> => {
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
      return showing.signal.aborted || showPrintMap(workbench, id, kind, options);
    };
    void workbench.jobs.alertOnFailure(show());
    return () => showing.abort();
  }, [id, key, kind, limit, parts, millimetresPerUnit]);

  const slider: Field = {
    kind: 'slider',
    label: 'Steeper than',
    value: degrees,
    min: 5,
    max: 85,
    step: 1,
    format: (value) => `${Math.round(value)}°`,
    onChange: setDegrees,
  };
  const thicken = (): void => {
    const thickness = limit / millimetresPerUnit / meanScale(worldFromModel(node));
    startRepair(id, { parts, faults: ['thinFaces'], thickness });
  };
  return (
    <Section title="Colour map">
      <Segmented label="Colour map" value={kind} options={KINDS} onChange={setKind} />
      {kind === 'overhangs' && <Fields fields={[slider]} />}
      {kind === 'walls' && <LengthRow label="Thin below" millimetres={limit} onChange={setThinLimit} />}
      {kind === 'walls' && !!figures?.area && (
        <Button wide disabled={isBusy} onClick={thicken}>
          Thicken thin walls
        </Button>
      )}
    </Section>
  );
}
