import { useState, type ReactNode } from 'react';
import { AGREEMENT_THRESHOLD } from '../../ops/field/agreement.ts';
import type { SceneNode } from '../../scene/document.ts';
import { measureAgreement, type Agreement } from '../../workbench/spectrum/field.ts';
import { workbench } from '../page-workbench.ts';
import { Answer } from '../spectrum/answer.tsx';
import { Plot } from '../spectrum/plot.tsx';
import { short } from '../spectrum/probe.ts';
import { useScene } from '../stores.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';

const QUESTION = 'What did the remesh lose?';

function Finding({ agreement }: { agreement: Agreement }): ReactNode {
  const { featureSize, atGridLimit, frequencies, correlation, voxelSize } = agreement;
  const size = short(featureSize);
  return (
    <>
      <Answer headline={`They agree down to ${size} units${atGridLimit ? ' or less' : ''}`}>
        {atGridLimit
          ? 'The result matches its source at every feature size that this comparison can tell apart.'
          : `Features larger than ${size} are the same in the result and its source. Smaller ones were lost or changed.`}
      </Answer>
      <Plot
        label="Fourier shell correlation"
        unit="cycles/unit"
        frequencies={frequencies.map((cycles) => cycles * voxelSize)}
        curves={[
          { name: 'Correlation', values: correlation, tone: 'accent' },
          { name: 'Limit', values: correlation.map(() => AGREEMENT_THRESHOLD), tone: 'faint' },
        ]}
        range={[0, 1]}
        marker={atGridLimit ? undefined : voxelSize / featureSize}
        spacing={voxelSize}
      />
    </>
  );
}

/** Compares a result with its source, whichever of the two `node` is. */
export function AgreementPane({ node }: { node: SceneNode }): ReactNode {
  const nodes = useScene(({ scene }) => scene.nodes);
  const hasSource = nodes.some(({ id }) => id === node.recipe?.source);
  const result = hasSource ? node : nodes.findLast(({ recipe }) => recipe?.source === node.id);
  const [measured, setMeasured] = useState<{ of: string; agreement: Agreement }>();
  const [busy, start] = useAction();
  if (!result) {
    return (
      <Answer headline={QUESTION}>Remesh or smooth this mesh, and the result can be compared with it here.</Answer>
    );
  }
  if (measured?.of === result.id) return <Finding agreement={measured.agreement} />;

  const measure = (): void =>
    start(measureAgreement(workbench, result.id).then((agreement) => setMeasured({ of: result.id, agreement })));
  const button = (
    <Button variant="primary" disabled={busy} onClick={measure}>
      Compare
    </Button>
  );
  return (
    <Answer headline={QUESTION} action={button}>
      Finds the feature size down to which {result.name} agrees with its source, by Fourier shell correlation.
    </Answer>
  );
}
