import { useEffect, useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { clamp } from '../../geometry/maths/clamp.ts';
import { SPLAT_PROPERTIES, type SplatHistogram, type SplatProperty } from '../../geometry/splats/splat-properties.ts';
import { modeOf, splatToolStore } from '../../viewport/splat-tools/store.ts';
import { commitDraft, showDraft } from '../../workbench/splats/draft.ts';
import { splatHistogram } from '../../workbench/splats/select.ts';
import { splatStore, type DraftSelection } from '../../workbench/splats/store.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { Section } from '../widgets/section.tsx';
import { Select } from '../widgets/select.tsx';

const GROUPS = ['Position', 'Shape', 'Look', 'Look'];
const PROPERTIES = SPLAT_PROPERTIES.map((value, index) => ({
  value,
  text: value[0].toUpperCase() + value.slice(1),
  group: GROUPS[index >> 2],
}));
const HEIGHT = 100;
const STEPS: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageDown: -8,
  PageUp: 8,
  Home: -Infinity,
  End: Infinity,
};

/** The bin where a drag began, and the one where it is. */
type Span = readonly [anchor: number, at: number];
type Modifiers = Pick<KeyboardEvent, 'shiftKey' | 'ctrlKey' | 'metaKey'>;

const short = (value: number): string =>
  value !== 0 && Math.abs(value) < 1e-3 ? value.toExponential(1) : String(Number(value.toPrecision(3)));

/** By the root of the count, so that the few stray splats at either end still show. */
function barsOf(counts: readonly number[], most: number): string {
  const steps = counts.map(
    (count, bin) => `V${count > 0 ? HEIGHT - Math.max(2, HEIGHT * Math.sqrt(count / most)) : HEIGHT}H${bin + 1}`,
  );
  return `M0 ${HEIGHT}${steps.join('')}V${HEIGHT}Z`;
}

function Chart({ histogram: { property, edges, counts, selected } }: { histogram: SplatHistogram }): ReactNode {
  const [span, setSpan] = useState<Span>();
  const pressed = useRef(false);
  const last = counts.length - 1;
  const within = (bin: number): number => clamp(bin, 0, last);
  const binAt = ({ clientX, currentTarget }: PointerEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return within(Math.floor((counts.length * (clientX - left)) / width));
  };
  const draftOf = (bins: Span, { shiftKey, ctrlKey, metaKey }: Modifiers): DraftSelection => {
    const [low, high] = [Math.min(...bins), Math.max(...bins)];
    // The outermost bins are open, so that rounding leaves no splat beyond them.
    const [min, max] = [low > 0 ? edges[low] : undefined, high < last ? edges[high + 1] : undefined];
    return {
      region: { shape: 'range', property, min, max },
      mode: modeOf(workbench, { shift: shiftKey, mod: ctrlKey || metaKey }),
    };
  };
  const drag = (bins: Span, event: PointerEvent): void => {
    setSpan(bins);
    if (pressed.current) showDraft(workbench, draftOf(bins, event));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [anchor, at] = span ?? [0, 0];
    const step = STEPS[event.key];
    if (step) setSpan([event.shiftKey ? anchor : within(at + step), within(at + step)]);
    else if (event.key === 'Enter')
      void workbench.jobs.alertOnFailure(commitDraft(workbench, draftOf([anchor, at], event)));
    else return;
    event.preventDefault();
  };

  const [low, high] = span ? [Math.min(...span), Math.max(...span) + 1] : [0, counts.length];
  const inSpan = formatCount(counts.slice(low, high).reduce((sum, count) => sum + count, 0));
  const most = Math.max(1, ...counts);
  return (
    <>
      <svg
        className="splat-histogram"
        viewBox={`0 0 ${counts.length} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="slider"
        tabIndex={0}
        aria-label={`Histogram of ${property}. Arrow keys move, with Shift they extend, and Enter selects`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={span?.[1] ?? 0}
        aria-valuetext={`${inSpan} splats from ${short(edges[low])} to ${short(edges[high])}`}
        onKeyDown={onKeyDown}
        onBlur={() => setSpan(undefined)}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          splatToolStore(workbench).setState({ volumePending: false });
          pressed.current = true;
          drag([binAt(event), binAt(event)], event);
        }}
        onPointerMove={(event) => drag([pressed.current && span ? span[0] : binAt(event), binAt(event)], event)}
        onPointerUp={(event) => {
          if (pressed.current && span) void workbench.jobs.alertOnFailure(commitDraft(workbench, draftOf(span, event)));
          pressed.current = false;
        }}
        onPointerCancel={() => {
          pressed.current = false;
          showDraft(workbench, undefined);
        }}
        onPointerLeave={() => setSpan(undefined)}
      >
        <path d={barsOf(counts, most)} />
        <path d={barsOf(selected, most)} data-selected />
        {span && <rect x={low} width={high - low} height={HEIGHT} />}
      </svg>
      <div className="splat-axis hint">
        <span>{short(edges[low])}</span>
        <span>{span ? `${inSpan} splats` : 'Drag to select'}</span>
        <span>{short(edges[high])}</span>
      </div>
    </>
  );
}

export function HistogramSection(): ReactNode {
  const summary = useStore(splatStore(workbench), ({ summary }) => summary);
  const [property, setProperty] = useState<SplatProperty>('size');
  const [histogram, setHistogram] = useState<SplatHistogram>();
  useEffect(() => {
    let wanted = true;
    // It is asked for again with each new summary, also after a lost device.
    splatHistogram(workbench, property).then(
      (counted) => wanted && setHistogram(counted),
      () => undefined,
    );
    return () => void (wanted = false);
  }, [property, summary]);
  return (
    <Section
      title="Histogram"
      action={<Select label="Property" value={property} options={PROPERTIES} onChange={setProperty} />}
    >
      {histogram ? <Chart histogram={histogram} /> : <div className="splat-histogram" />}
    </Section>
  );
}
