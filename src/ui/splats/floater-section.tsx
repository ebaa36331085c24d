import { Sparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import * as masks from '../../geometry/splats/mask.ts';
import type { Scene } from '../../scene/document.ts';
import {
  endFloaterPreview,
  previewFloaters,
  removeFloaters,
  type FloaterReport,
  type FloaterSettings,
} from '../../workbench/splats/floaters.ts';
import { splatStore } from '../../workbench/splats/store.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Fold, Row, Section } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';

const VIEWS = [
  { value: 'marked', text: 'Marked' },
  { value: 'removed', text: 'Removed' },
] as const;

const describeRemoval = (count: number): string =>
  count > 0 ? `Removed ${formatCount(count)}.` : 'None found. A greater strength, under Settings, looks harder.';

export function FloaterSection(): ReactNode {
  const floaters = useStore(splatStore(workbench), (state) => state.floaters);
  const floatersShown = useStore(splatStore(workbench), (state) => state.floatersShown);
  const [settings, setSettings] = useState<FloaterSettings>({ strength: 0.5, isolated: true, faint: true });
  const [report, setReport] = useState<FloaterReport>();
  const [removed, setRemoved] = useState<{ count?: number; scene: Scene }>();
  const scene = useScene((state) => state.scene);
  const [running, setRunning] = useState(0);

  const whileBusy = async <Result,>(work: Promise<Result>): Promise<Result | undefined> => {
    setRemoved(undefined);
    setRunning((count) => count + 1);
    const result = await workbench.jobs.alertOnFailure(work);
    setRunning((count) => count - 1);
    return result;
  };
  const preview = (chosen: FloaterSettings): void => void whileBusy(previewFloaters(workbench, chosen)).then(setReport);
  const change = (patch: Partial<FloaterSettings>, finished: boolean): void => {
    setSettings({ ...settings, ...patch });
    if (finished && floaters) preview({ ...settings, ...patch });
  };
  const fields: Field[] = [
    {
      kind: 'slider',
      label: 'Strength',
      value: settings.strength,
      min: 0,
      max: 1,
      step: 0.05,
      onChange: (strength, finished) => change({ strength }, finished),
    },
    { kind: 'switch', label: 'Isolated', value: settings.isolated, onChange: (isolated) => change({ isolated }, true) },
    { kind: 'switch', label: 'Faint', value: settings.faint, onChange: (faint) => change({ faint }, true) },
  ];
  const found = floaters && [...floaters.values()].reduce((sum, mask) => sum + masks.size(mask), 0);
  const disabled = running > 0 || !(settings.isolated || settings.faint);
  return (
    <Section title="Floaters">
      <div className="splat-buttons">
        {floaters ? (
          <Button onClick={() => void endFloaterPreview(workbench)}>Cancel</Button>
        ) : (
          <Button aria-label="Preview floaters" disabled={disabled} onClick={() => preview(settings)}>
            Preview
          </Button>
        )}
        <Button
          variant="primary"
          icon={Sparkles}
          aria-label="Remove floaters"
          disabled={disabled || found === 0}
          onClick={() =>
            void whileBusy(removeFloaters(workbench, settings)).then((count) =>
              setRemoved({ count, scene: workbench.scene }),
            )
          }
        >
          Remove
        </Button>
      </div>
      {floaters && (
        <Row label="Show">
          <Segmented
            label="Show floaters"
            value={floatersShown}
            options={VIEWS}
            onChange={(next) => splatStore(workbench).setState({ floatersShown: next })}
          />
        </Row>
      )}
      <p className="hint" aria-live="polite">
        {found !== undefined
          ? `${formatCount(found)} found${report?.floaters === found ? `: ${formatCount(report.isolated)} isolated, ${formatCount(report.faint)} faint` : ''}.`
          : removed?.scene === scene && removed.count !== undefined
            ? describeRemoval(removed.count)
            : 'Splats that stand alone, or add next to nothing to any view.'}
      </p>
      <Fold title="Settings">
        <Fields fields={fields} />
      </Fold>
    </Section>
  );
}
