import type { ReactNode } from 'react';
import { BOOLEANS } from '../../geometry/meshes/repair-request.ts';
import type { SceneNode } from '../../scene/document.ts';
import type { PrintOptions } from '../../workbench/print/scale.ts';
import { combineNodes } from '../../workbench/print/shape.ts';
import { workbench } from '../page-workbench.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Section } from '../widgets/section.tsx';

const NAMES = { unite: 'Unite', subtract: 'Subtract', intersect: 'Intersect' };

interface CombineProps {
  readonly nodes: readonly SceneNode[];
  readonly options: PrintOptions;
  readonly isOpen: boolean;
}

export function CombineSection({ nodes, options, isOpen }: CombineProps): ReactNode {
  const [isBusy, start] = useAction();
  const [[first, ...others], ids] = [nodes, nodes.map(({ id }) => id)];
  const hasParts = (workbench.runtime.models.loaded(first.asset)?.placements.length ?? 0) > 1;
  return (
    <Section title="Combine">
      <div className="button-row">
        {BOOLEANS.map((operation) => (
          <Button
            key={operation}
            wide
            disabled={isBusy || isOpen || (others.length === 0 && !(operation === 'unite' && hasParts))}
            onClick={() => start(combineNodes(workbench, operation, ids, options))}
          >
            {NAMES[operation]}
          </Button>
        ))}
      </div>
      <p className="hint print-wraps">
        {others.length === 0
          ? 'Select further solids with Shift. Subtract takes them from this one.'
          : `Subtract takes ${others.length === 1 ? others[0].name : 'the others'} from ${first.name}, which was selected first.`}
      </p>
    </Section>
  );
}
