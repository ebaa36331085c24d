import { useState, type ReactNode } from 'react';
import { decibels } from '../../geometry/pictures/spectrum-settings.ts';
import { measureAliasing, type AliasingReport } from '../../workbench/spectrum/aliasing.ts';
import { describeAliasing } from '../../workbench/spectrum/words.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Answer } from './answer.tsx';
import { Plot } from './plot.tsx';
import { POWER_RANGE_DB, PowerPlot } from './power-panes.tsx';

export function AliasingPane(): ReactNode {
  const view = [useScene(({ scene }) => scene), useSession(({ camera }) => camera)];
  const [measured, setMeasured] = useState<{ report: AliasingReport; view: unknown[] }>();
  const [busy, start] = useAction();

  const measure = (): void => start(measureAliasing(workbench).then((report) => setMeasured({ report, view })));
  const button = (text: string, variant: 'primary' | 'secondary'): ReactNode => (
    <Button variant={variant} disabled={busy} onClick={measure}>
      {text}
    </Button>
  );

  if (!measured) {
    return (
      <>
        <Answer headline="Does this view alias?" action={button('Measure', 'primary')}>
          It is drawn again, larger, to find the detail that its pixels only make up.
        </Answer>
        <PowerPlot />
      </>
    );
  }
  const { report } = measured;
  const { headline, detail } = describeAliasing(report);
  const moved = view.some((part, index) => part !== measured.view[index]);
  return (
    <>
      <Answer
        headline={headline}
        action={moved ? button('Measure the new view', 'primary') : button('Measure again', 'secondary')}
      >
        {detail}
      </Answer>
      <Plot
        label="Radial power of the view, of a supersampled one, and of what is false"
        unit="dB"
        frequencies={report.frequencies}
        curves={[
          { name: 'View', values: report.power.map(decibels), tone: 'accent' },
          { name: 'Supersampled', values: report.referencePower.map(decibels), tone: 'faint' },
          { name: 'False', values: report.aliasedPower.map(decibels), tone: 'warning' },
        ]}
        range={POWER_RANGE_DB}
      />
    </>
  );
}
