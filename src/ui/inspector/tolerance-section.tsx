import type { ReactNode } from 'react';
import type { SceneNode } from '../../scene/document.ts';
import { formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Fields } from '../widgets/fields.tsx';
import { Section } from '../widgets/section.tsx';

/** Of a STEP or an IGES file. `tolerance` is the one in force, in millimetres. */
export function ToleranceSection({ node, tolerance }: { node: SceneNode; tolerance: number }): ReactNode {
  const [busy, start] = useAction();
  const change = (millimetres: number | undefined): void =>
    start(
      import('../../workbench/files/tolerance.ts').then(({ setTolerance }) =>
        setTolerance(workbench, node.id, millimetres),
      ),
    );
  return (
    <Section title="Surfaces">
      <Fields
        fields={[
          {
            kind: 'number',
            label: 'Tolerance',
            value: tolerance,
            format: formatNumber,
            perPixel: tolerance / 100,
            accepts: (millimetres) => millimetres > 0,
            onChange: (millimetres, finished) => finished && change(millimetres),
          },
        ]}
      />
      <p className="hint">
        {busy
          ? 'Reading the file again…'
          : 'How many millimetres a triangle may lie from the true surface. Less gives smoother curves.'}
      </p>
      {workbench.files.content(node.asset).options && (
        <Button wide disabled={busy} onClick={() => change(undefined)}>
          Use the default tolerance
        </Button>
      )}
    </Section>
  );
}
