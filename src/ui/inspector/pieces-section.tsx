import { Combine, Split } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { PartId } from '../../geometry/models/parts.ts';
import type { MeshMeasures } from '../../ops/parts/measure.ts';
import type { SceneNode } from '../../scene/document.ts';
import { selectParts } from '../../workbench/parts/select-parts.ts';
import { formatMeasure } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { useAction } from '../use-action.ts';
import { Button } from '../widgets/button.tsx';
import { Facts, Section } from '../widgets/section.tsx';

interface PiecesProps {
  readonly node: SceneNode;
  /** Without them, it is about the whole object. */
  readonly parts?: readonly PartId[];
}

async function run(operation: 'split' | 'join', { node, parts }: PiecesProps): Promise<void> {
  const { restructure } = await import('../../workbench/repair/restructure.ts');
  const made = await restructure(workbench, operation, node.id, { parts });
  // Selecting the largest piece opens the Scene list at the pieces.
  selectParts(workbench, { node: made.node, parts: made.parts.slice(0, 1) });
}

export function PiecesSection({ node, parts }: PiecesProps): ReactNode {
  const [busy, start] = useAction();
  const model = workbench.runtime.models.loaded(node.asset);
  if (!model || model.splats.length > 0 || model.levels) return undefined;
  const canJoin = parts ? parts.length > 1 || model.parts[parts[0]].end > parts[0] + 1 : model.parts.length > 1;
  return (
    <Section title="Pieces">
      <div className="button-row">
        <Button icon={Split} wide disabled={busy} onClick={() => start(run('split', { node, parts }))}>
          Split into pieces
        </Button>
        {canJoin && (
          <Button icon={Combine} wide disabled={busy} onClick={() => start(run('join', { node, parts }))}>
            Join
          </Button>
        )}
      </div>
    </Section>
  );
}

/** The figures take a pass over every triangle, so they wait to be asked for. */
export function MeasuresSection({ node, parts }: PiecesProps): ReactNode {
  const unit = useScene(({ scene }) => scene.unit);
  const [busy, start] = useAction();
  const [found, setFound] = useState<PiecesProps & MeshMeasures>();
  const measure = async (): Promise<void> => {
    const { measureNode } = await import('../../workbench/repair/measure.ts');
    setFound({ node, parts, ...(await measureNode(workbench, node.id, { parts })) });
  };
  const withUnit = (value: number, power: string): string => `${formatMeasure(value)}${unit ? ` ${unit}${power}` : ''}`;
  return (
    <Section title="Measures">
      {found?.node === node && found.parts === parts ? (
        <Facts
          facts={[
            ['Area', withUnit(found.area, '²')],
            ['Volume', found.volume === undefined ? 'None: not watertight' : withUnit(found.volume, '³')],
          ]}
        />
      ) : (
        <Button wide disabled={busy} onClick={() => start(measure())}>
          Measure area and volume
        </Button>
      )}
    </Section>
  );
}
