import { useEffect, type ReactNode } from 'react';
import { create } from 'zustand';
import { MAX_NOTCHES, type SpectrumFilter } from '../../geometry/pictures/spectrum-settings.ts';
import { filterTexture } from '../../workbench/spectrum/filter.ts';
import { spectrumStore, type TextureRef } from '../../workbench/spectrum/store.ts';
import { workbench } from '../page-workbench.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Row } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { useMarkedPeaks } from './peaks-pane.tsx';
import { short, type Frequency } from './probe.ts';

const KINDS = [
  { value: 'low', text: 'Low pass' },
  { value: 'high', text: 'High pass' },
  { value: 'band', text: 'Band pass' },
  { value: 'notch', text: 'Notch' },
] as const;

/** In cycles per pixel. */
interface Draft extends Required<SpectrumFilter> {
  readonly kind: (typeof KINDS)[number]['value'];
  readonly radius: number;
}

const useDraft = create<Draft>(() => ({ kind: 'low', lowPass: 0.125, highPass: 0.02, radius: 0.012, notches: [] }));

/** Dabs stay half a radius apart, so that a slow stroke does not use them up. */
export function paintNotch({ fx, fy }: Frequency): void {
  const { notches, radius } = useDraft.getState();
  const isCovered = notches.some((notch) => Math.hypot(notch.fx - fx, notch.fy - fy) <= notch.radius - radius / 2);
  if (!isCovered && notches.length < MAX_NOTCHES) useDraft.setState({ notches: [...notches, { fx, fy, radius }] });
}

function filterOf({ kind, lowPass, highPass, notches }: Draft): SpectrumFilter {
  return { low: { lowPass }, high: { highPass }, band: { lowPass, highPass }, notch: { notches } }[kind];
}

function describe({ kind, lowPass, highPass, notches }: Draft): string {
  const [shortest, longest] = [short(1 / lowPass), short(1 / highPass)];
  if (kind === 'low') return `Smooths away waves shorter than ${shortest} px.`;
  if (kind === 'high') return `Evens out waves longer than ${longest} px, such as uneven light.`;
  if (kind === 'band')
    return highPass < lowPass ? `Keeps waves from ${shortest} to ${longest} px.` : 'The band is empty.';
  return notches.length < MAX_NOTCHES
    ? 'Paint over the ringed peaks of the stripes. Their mirror images go too. Shift-drag pans.'
    : 'That is all one notch takes. Apply it, then paint on.';
}

export function FilterPane({ texture }: { texture: TextureRef }): ReactNode {
  const draft = useDraft();
  const { kind, lowPass, highPass, notches } = draft;
  const [busy, start] = useAction();
  useMarkedPeaks(kind === 'notch');
  const clear = (): void => useDraft.setState({ notches: [] });

  useEffect(() => {
    spectrumStore(workbench).setState({ filter: filterOf(draft) });
  }, [draft]);
  useEffect(
    () => () => {
      spectrumStore(workbench).setState({ filter: undefined });
      useDraft.setState({ notches: [] });
    },
    [],
  );

  const apply = (): void => start(filterTexture(workbench, texture, filterOf(draft)).then(clear));

  const slider = (label: string, name: 'lowPass' | 'highPass' | 'radius', max: number): Field => ({
    kind: 'slider',
    label,
    value: draft[name],
    min: 0.001,
    max,
    step: 0.001,
    format: (value) => value.toFixed(3),
    onChange: (value) => useDraft.setState({ [name]: value }),
  });
  const [below, above] = [slider('Keep below', 'lowPass', 0.5), slider('Keep above', 'highPass', 0.5)];
  const fields = { low: [below], high: [above], band: [above, below], notch: [slider('Brush', 'radius', 0.1)] }[kind];
  const isEmpty = (kind === 'notch' && notches.length === 0) || (kind === 'band' && highPass >= lowPass);
  return (
    <div className="spectrum-filter">
      <Row label="Kind">
        <Segmented
          label="Kind"
          value={kind}
          options={KINDS}
          onChange={(chosen) => useDraft.setState({ kind: chosen })}
        />
      </Row>
      <Fields fields={fields} />
      <footer>
        <p className="hint">{describe(draft)}</p>
        {kind === 'notch' && (
          <Button disabled={notches.length === 0} onClick={clear}>
            Clear
          </Button>
        )}
        <Button variant="primary" disabled={isEmpty || busy} onClick={apply}>
          Apply
        </Button>
      </footer>
    </div>
  );
}
