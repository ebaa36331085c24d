import type { ReactNode } from 'react';
import type { HeatMap } from '../../runtime/state.ts';
import { runCommand } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { workbench } from '../page-workbench.ts';
import { useSceneHasSplats, useSession } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Fold } from '../widgets/section.tsx';
import { BvhControls } from './bvh-controls.tsx';

const HEAT_MAPS: readonly { value: HeatMap; text: string }[] = [
  { value: 'off', text: 'Off' },
  { value: 'listed', text: 'Splats listed' },
  { value: 'visited', text: 'Splats visited' },
  { value: 'blended', text: 'Splats blended' },
];

/** Views of how the renderer works, which say nothing about the model. */
export function DiagnosticsSection(): ReactNode {
  const hasSplats = useSceneHasSplats();
  const heat: Field = {
    kind: 'choice',
    label: 'Tile heat map',
    value: useSession((session) => session.heatMap),
    options: HEAT_MAPS,
    onChange: (value) => workbench.session.setState({ heatMap: value as HeatMap }),
  };
  return (
    <section className="section">
      <Fold title="Diagnostics">
        {hasSplats && <Fields fields={[heat]} />}
        <BvhControls />
        <Button icon={COMMANDS.Benchmark.icon} onClick={() => runCommand(COMMANDS.Benchmark)}>
          {COMMANDS.Benchmark.label}
        </Button>
      </Fold>
    </section>
  );
}
