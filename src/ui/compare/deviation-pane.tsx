import { Download, Palette } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { deviationFacts } from '../../geometry/compare/deviation-facts.ts';
import type { DeviationLimits } from '../../geometry/compare/deviation.ts';
import type { SceneNode } from '../../scene/document.ts';
import { deviation, setDeviationLimits } from '../../workbench/compare/deviation.ts';
import { exportDeviation, type DeviationFormat } from '../../workbench/compare/export-deviation.ts';
import { deviationStore } from '../../workbench/compare/store.ts';
import { saveToDisk } from '../files/save-to-disk.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Facts } from '../widgets/section.tsx';
import { Histogram } from './histogram.tsx';
import '../widgets/fields.css';

interface LimitProps {
  readonly label: string;
  readonly value: number | undefined;
  /** What an empty box stands for. */
  readonly placeholder: string;
  readonly unit: string | undefined;
  readonly onChange: (value: number | undefined) => void;
}

function Limit({ label, value, placeholder, unit, onChange }: LimitProps): ReactNode {
  const commit = (input: HTMLInputElement): void => {
    const typed = input.value.trim() === '' ? undefined : Number(input.value.replace(',', '.'));
    if (typed !== undefined && !(Number.isFinite(typed) && typed > 0)) input.value = String(value ?? '');
    else if (typed !== value) onChange(typed);
  };
  return (
    <label className="deviation-limit">
      {label}
      <input
        key={value}
        className="number-box"
        aria-label={label}
        inputMode="decimal"
        defaultValue={value}
        placeholder={placeholder}
        onBlur={({ currentTarget }) => commit(currentTarget)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      />
      {unit}
    </label>
  );
}

export function DeviationPane({ node, reference }: { node: SceneNode; reference: SceneNode }): ReactNode {
  const unit = useScene(({ scene }) => scene.unit);
  const shown = useStore(deviationStore(workbench), (state) =>
    state.shown?.survey.node.id === node.id && state.shown.survey.reference.id === reference.id
      ? state.shown
      : undefined,
  );
  // They outlast the map, which ends whenever the object is moved.
  const [typed, setTyped] = useState<DeviationLimits>({});
  const [isBusy, start] = useAction();
  if (!shown) {
    return (
      <div className="placeholder hint">
        <p>Colour the object by how far it lies outside or inside the reference.</p>
        <Button
          icon={Palette}
          disabled={isBusy || !node.visible}
          onClick={() => start(deviation(workbench, node.id, reference.id, typed))}
        >
          Measure deviation
        </Button>
      </div>
    );
  }
  const { limits, figures } = shown;
  const change = (patch: DeviationLimits): void => {
    const next = { ...limits, ...patch };
    start(setDeviationLimits(workbench, next).then(() => setTyped(next)));
  };
  const save = (format: DeviationFormat): void => start(exportDeviation(workbench, format).then(saveToDisk));
  return (
    <div className="deviation">
      <div className="deviation-toolbar">
        <Limit
          label="Tolerance"
          value={limits.tolerance}
          placeholder={String(figures.tolerance)}
          unit={unit}
          onChange={(tolerance) => change({ tolerance })}
        />
        <Limit
          label="Ignore beyond"
          value={limits.maxDistance}
          placeholder="No limit"
          unit={unit}
          onChange={(maxDistance) => change({ maxDistance })}
        />
        <div className="compare-buttons">
          <Button icon={Download} disabled={isBusy} onClick={() => save('csv')}>
            CSV
          </Button>
          <Button icon={Download} disabled={isBusy} onClick={() => save('html')}>
            Report
          </Button>
        </div>
      </div>
      <div className="deviation-results">
        <Histogram figures={figures} unit={unit} />
        <Facts facts={deviationFacts(figures, unit)} />
      </div>
    </div>
  );
}
