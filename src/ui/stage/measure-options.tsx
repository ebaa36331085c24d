import { useEffect, useLayoutEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { MeasureTool } from '../../viewport/measure-tool.ts';
import { takePointer, viewportStore } from '../../viewport/store.ts';
import { workbench } from '../page-workbench.ts';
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

const startAgain = (): void => viewportStore(workbench).setState({ hits: [] });

export default function MeasureOptions(): ReactNode {
  const { kind, hits } = useStore(viewportStore(workbench));
  useLayoutEffect(() => takePointer(workbench, new MeasureTool(workbench)), []);
  useEffect(() => startAgain, []);
  useEscape(() => (hits.length > 0 ? startAgain() : workbench.session.setState({ tool: 'move' })));
  return (
    <>
      <Segmented
        label="Kind"
        value={kind}
        options={KINDS}
        onChange={(next) => viewportStore(workbench).setState({ kind: next, hits: [] })}
      />
      <span className="hint" aria-live="polite">
        {PROMPTS[kind][hits.length]}
      </span>
    </>
  );
}
