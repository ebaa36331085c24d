import { useEffect, useLayoutEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { sessionStore } from '../../scene/session-store.ts';
import { MeasureTool, measuringStore } from '../../viewport/measure-tool.ts';
import { takePointer } from '../../viewport/pointer-tool.ts';
import { Segmented } from '../widgets/segmented.tsx';
import { useEscape } from './use-escape.ts';

const KINDS = [
  { value: 'distance', text: 'Distance' },
  { value: 'angle', text: 'Angle' },
] as const;

const PROMPTS = {
  distance: ['Click the first point', 'Click the second point'],
  angle: ['Click the end of one arm', 'Click the corner', 'Click the end of the other arm'],
};

const startAgain = (): void => measuringStore.setState({ hits: [] });

export default function MeasureOptions(): ReactNode {
  const { kind, hits } = useStore(measuringStore);
  useLayoutEffect(() => takePointer(new MeasureTool()), []);
  useEffect(() => startAgain, []);
  useEscape(() => (hits.length > 0 ? startAgain() : sessionStore.setState({ tool: 'move' })));
  return (
    <>
      <Segmented
        label="Kind"
        value={kind}
        options={KINDS}
        onChange={(next) => measuringStore.setState({ kind: next, hits: [] })}
      />
      <span className="hint" aria-live="polite">
        {PROMPTS[kind][hits.length]}
      </span>
    </>
  );
}
