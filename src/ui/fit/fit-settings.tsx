import { RotateCcw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import {
  fitSettings,
  QUALITIES,
  QUALITY_LEVELS,
  type NumericSetting,
  type Quality,
} from '../../geometry/captures/fit-settings.ts';
import { restartFit } from '../../workbench/fit/fit.ts';
import { fitStore, type FitStatus } from '../../workbench/fit/store.ts';
import { formatCompact, formatCount, formatDuration } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Segmented } from '../widgets/segmented.tsx';

interface Choice {
  readonly key: NumericSetting;
  readonly label: string;
  readonly values: readonly (number | undefined)[];
  readonly text: (value: number) => string;
}

const CHOICES: readonly Choice[] = [
  { key: 'steps', label: 'Steps', values: [500, 2000, 7000, 15_000, 30_000], text: formatCount },
  {
    key: 'budget',
    label: 'Most splats',
    values: [undefined, 5e4, 1e5, 2.5e5, 5e5, 1e6, 2e6, 4e6],
    text: formatCompact,
  },
  {
    key: 'holdout',
    label: 'Hold out',
    values: [0, 8, 16],
    text: (every) => (every ? `1 photo in ${every}` : 'No photos'),
  },
  {
    key: 'maxSide',
    label: 'Photo size',
    values: [200, 400, 800, 1600, 3200, 16_384],
    text: (side) => (side > 16_000 ? 'Full' : `Up to ${side} px`),
  },
  { key: 'shDegree', label: 'SH degree', values: [0, 1, 2, 3], text: String },
];

interface QualityPickerProps extends Pick<FitStatus, 'estimates'> {
  readonly value: Quality;
  readonly onChange: (quality: Quality) => void;
}

export function QualityPicker({ estimates, ...chosen }: QualityPickerProps): ReactNode {
  const options = QUALITIES.map((value) => {
    const { label } = QUALITY_LEVELS[value];
    return { value, text: estimates ? `${label} · ${formatDuration(estimates[value])}` : label };
  });
  return <Segmented label="Quality" options={options} {...chosen} />;
}

export function FitSettingsPane({ status }: { status: FitStatus }): ReactNode {
  const [settings, setSettings] = useState(status.settings);
  const [blocks, setBlocks] = useState<number>();
  const [busy, start] = useAction();
  const fields = CHOICES.map(({ key, label, values, text }): Field => ({
    kind: 'choice',
    label,
    value: String(settings[key] ?? ''),
    options: [...new Set([...values, settings[key]])]
      .sort((a, b) => (a ?? 0) - (b ?? 0))
      .map((value) => ({
        value: String(value ?? ''),
        text: value === undefined ? 'Automatic' : text(value),
      })),
    onChange: (value) => setSettings((before) => ({ ...before, [key]: value === '' ? undefined : Number(value) })),
  }));
  const surface: Field = {
    kind: 'switch',
    label: 'For a mesh',
    value: settings.surface ?? false,
    onChange: (value) => setSettings((before) => ({ ...before, surface: value })),
  };
  const inBlocks: Field = {
    kind: 'choice',
    label: 'Large site',
    value: String(blocks ?? ''),
    options: [
      { value: '', text: 'In one piece' },
      ...[2, 4, 8, 16, 32, 64].map((count) => ({ value: String(count), text: `In ${count} blocks` })),
    ],
    onChange: (value) => setBlocks(value === '' ? undefined : Number(value)),
  };
  const choose = (quality: Quality): void => {
    const { shown } = fitStore(workbench).getState();
    const { holdout, shDegree } = settings;
    setSettings(fitSettings({ quality, holdout, shDegree, surface: settings.surface }, shown?.capture.photos.length));
  };
  const restart = (): void => start(restartFit(workbench, settings, blocks));
  return (
    <section className="fit-settings" aria-label="Settings for the next fit">
      <div className="fit-toolbar">
        <QualityPicker value={settings.quality ?? 'standard'} estimates={status.estimates} onChange={choose} />
        <Button icon={RotateCcw} disabled={busy} onClick={restart}>
          {status.state === 'done' ? 'Fit again' : 'Start over'}
        </Button>
      </div>
      <Fields fields={[surface, ...fields, inBlocks]} />
    </section>
  );
}
