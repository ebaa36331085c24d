import { useEffect, useLayoutEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { MEASUREMENT_NAMES, type MeasurementKind } from '../../items/measurements/kind.ts';
import { closeOutline, MeasureTool } from '../../viewport/measure-tool.ts';
import { takePointer, viewportStore } from '../../viewport/store.ts';
import { attempt } from '../attempt.ts';
import { workbench } from '../page-workbench.ts';
import { Button } from '../widgets/button.tsx';
import { Select } from '../widgets/select.tsx';
import { useEscape } from './use-escape.ts';

const KINDS = Object.entries(MEASUREMENT_NAMES).map(([kind, text]) => ({ value: kind as MeasurementKind, text }));

const PROMPTS = {
  distance: ['Click the first point', 'Click the second point'],
  angle: ['Click the end of one arm', 'Click the corner', 'Click the end of the other arm'],
  diameter: ['Click a round edge, or three points on one', 'Click the second point', 'Click the third point'],
  area: ['Click the first corner', 'Click the next corner'],
  volume: ['Click a closed part'],
};

const startAgain = (): void => viewportStore(workbench).setState({ hits: [] });

export default function MeasureOptions(): ReactNode {
  const { kind, hits } = useStore(viewportStore(workbench));
  useLayoutEffect(() => takePointer(workbench, new MeasureTool(workbench)), []);
  useEffect(() => startAgain, []);
  useEscape(() => (hits.length > 0 ? startAgain() : workbench.session.setState({ tool: 'move' })));
  return (
    <>
      <Select
        label="Kind of measurement"
        value={kind}
        options={KINDS}
        onChange={(next) => viewportStore(workbench).setState({ kind: next, hits: [] })}
      />
      <span className="hint" aria-live="polite">
        {PROMPTS[kind][hits.length] ?? PROMPTS[kind].at(-1)}
      </span>
      {kind === 'area' && hits.length >= 3 && (
        <Button onClick={() => attempt(() => closeOutline(workbench))}>Finish</Button>
      )}
    </>
  );
}
