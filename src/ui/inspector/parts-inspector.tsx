import { Boxes, Eye, EyeOff, RotateCcw, ScanEye, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '../../formats/limits.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { partTriangles } from '../../geometry/models/part-sizes.ts';
import { assembledNode, partsOf } from '../../runtime/node-parts.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { editedBelow, resetParts, startMovingParts } from '../../workbench/parts/edit-parts.ts';
import { boundsOfTarget, targetOf } from '../../workbench/parts/target.ts';
import type { SomeParts } from '../../workbench/session.ts';
import { attempt } from '../attempt.ts';
import { runCommand } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { formatSize } from '../format.ts';
import { partIcon } from '../item-looks.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import { Fields } from '../widgets/fields.tsx';
import { Facts, Section } from '../widgets/section.tsx';
import { MaterialControls } from './material-section.tsx';
import { useMotionFields } from './motion-fields.ts';
import { ObjectTitle } from './object-title.tsx';
import { MeasuresSection, PiecesSection } from './pieces-section.tsx';

/** For the selected parts of one object. */
export function PartsInspector({ some }: { some: SomeParts }): ReactNode {
  const { unit } = useScene(({ scene }) => scene);
  const target = targetOf(workbench, some);
  const { node, tree, ids, name } = target;
  const box = boundsOfTarget(target);
  const fields = useMotionFields(() => startMovingParts(workbench, some), box);
  const counts = partTriangles(tree.model);
  const triangles = ids.reduce((sum, id) => sum + counts[id], 0);
  const isShown = ids.some((id) => tree.stateOf(id).shown);
  const assembled = partsOf(workbench.runtime, assembledNode(node))!;
  const facts = [
    ['Triangles', formatCount(triangles)],
    ['Size', formatSize(bounds.ownSize(assembled.boundsOf(ids), worldFromModel(node)), unit)],
  ] as const;
  const reset = (
    <IconButton
      icon={RotateCcw}
      label="Reset to the file"
      side="left"
      disabled={editedBelow(target).length === 0}
      onClick={() => attempt(() => resetParts(workbench, node.id, ids))}
    />
  );
  return (
    <>
      <ObjectTitle icon={ids.length === 1 ? partIcon(tree.model, ids[0]) : Boxes} name={name} kind={`In ${node.name}`}>
        {!bounds.isEmpty(box) && <Facts facts={facts} />}
        <div className="button-row">
          <Button icon={isShown ? EyeOff : Eye} wide onClick={() => runCommand(COMMANDS.hide)}>
            {isShown ? 'Hide' : 'Show'}
          </Button>
          <Button icon={ScanEye} wide onClick={() => runCommand(COMMANDS.isolate)}>
            Isolate
          </Button>
          <Button icon={Trash2} wide disabled={node.locked} onClick={() => runCommand(COMMANDS.delete)}>
            Delete
          </Button>
        </div>
      </ObjectTitle>
      {!bounds.isEmpty(box) && (
        <>
          <Section title="Transform" action={reset}>
            <fieldset className="transform" disabled={node.locked} aria-disabled={node.locked}>
              <Fields fields={fields.map((field) => ({ ...field, disabled: node.locked }))} />
            </fieldset>
          </Section>
          <MaterialControls nodes={[node]} some={some} />
          {triangles > 0 && <MeasuresSection node={node} parts={some.parts} />}
          {triangles > 0 && <PiecesSection node={node} parts={some.parts} />}
        </>
      )}
    </>
  );
}
