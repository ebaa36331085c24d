import { Palette, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '../../formats/limits.ts';
import { countPieces, isAssembly } from '../../geometry/models/part-sizes.ts';
import type { SceneNode } from '../../scene/document.ts';
import { colorParts } from '../../workbench/parts/color-parts.ts';
import { resetParts, setExplode } from '../../workbench/parts/edit-parts.ts';
import { keepWholeInView } from '../../workbench/view/keep-in-view.ts';
import { attempt } from '../attempt.ts';
import { workbench } from '../page-workbench.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { Fields } from '../widgets/fields.tsx';
import { Section } from '../widgets/section.tsx';
import { sliderField } from './number-fields.ts';

const EXPLODE_RANGE = { min: 0, max: 3, step: 0.01 };

/** For an object that has several parts. */
export function AssemblySection({ node }: { node: SceneNode }): ReactNode {
  const model = workbench.runtime.models.loaded(node.asset);
  if (!model || !(isAssembly(model) || node.parts)) return undefined;
  const edits = Object.values(node.parts ?? {});
  const counts = [
    [edits.filter(({ hidden }) => hidden).length, 'hidden'],
    [edits.filter(({ move }) => move).length, 'moved'],
    [edits.filter(({ deleted }) => deleted).length, 'deleted'],
  ] as const;
  const told = counts.flatMap(([count, how]) => (count > 0 ? `, ${formatCount(count)} ${how}` : []));
  const explode = sliderField(
    'Explode',
    node.explode ?? 0,
    (amount, options) => keepWholeInView(workbench, node.id, () => setExplode(workbench, node.id, amount, options)),
    EXPLODE_RANGE,
  );
  const reset = (
    <IconButton
      icon={RotateCcw}
      label="Reset all parts to the file"
      side="left"
      disabled={!node.parts}
      onClick={() => attempt(() => resetParts(workbench, node.id))}
    />
  );
  return (
    <Section title="Parts" action={reset}>
      <Fields fields={[explode]} />
      <Button icon={Palette} wide onClick={() => attempt(() => colorParts(workbench, node.id))}>
        Colour each part
      </Button>
      <p className="hint">
        {formatCount(countPieces(model))} parts{told}. Click the object again to select one.
      </p>
    </Section>
  );
}
