import { Link2, Link2Off, Ruler } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { AssetInfo } from '../../runtime/state.ts';
import type { SceneNode } from '../../scene/document.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { transformItem } from '../../workbench/editing/edit-node.ts';
import { fitToScene } from '../../workbench/editing/fit-to-scene.ts';
import { keepInView } from '../../workbench/view/keep-in-view.ts';
import { runCommand } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { formatNumber } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Button, IconButton } from '../widgets/button.tsx';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Section } from '../widgets/section.tsx';
import { Tooltip } from '../widgets/tooltip.tsx';
import { inGesture } from './in-gesture.ts';
import { isFactor, positionField, useRotationField } from './number-fields.ts';
import { FileUnitRow } from './unit-rows.tsx';

/** The other factors follow the one that was changed, in size but not in sign, so that one axis can be mirrored. */
function inProportion(before: Vec3, typed: Vec3): Vec3 {
  const changed = typed.findIndex((factor, axis) => factor !== before[axis]);
  if (changed < 0) return typed;
  const ratio = Math.abs(typed[changed] / before[changed]);
  const [x, y, z] = typed.map((factor, axis) => (axis === changed ? factor : factor * ratio));
  return [x, y, z].every(isFactor) ? [x, y, z] : typed;
}

export function DropButton(): ReactNode {
  const { label, shortcuts, icon } = COMMANDS.drop;
  return (
    <Tooltip text="Stand it on the grid" shortcut={shortcuts[0]}>
      <Button icon={icon} wide onClick={() => runCommand(COMMANDS.drop)}>
        {label}
      </Button>
    </Tooltip>
  );
}

export function TransformSection({ node, info }: { node: SceneNode; info: AssetInfo | undefined }): ReactNode {
  const [proportional, setProportional] = useState(true);
  const hasCompany = useScene(({ scene }) => scene.nodes.some((other) => other.id !== node.id && other.visible));
  const size = (info && bounds.longestSide(bounds.transform(info.bounds, worldFromModel(node)))) || 1;

  const fields: Field[] = [
    positionField(node.position, (position, options) => transformItem(workbench, node.id, { position }, options), size),
    useRotationField(node.rotation, (rotation, options) => transformItem(workbench, node.id, { rotation }, options)),
    {
      kind: 'vector',
      label: 'Scale',
      value: node.scale,
      format: formatNumber,
      perPixel: Math.max(...node.scale.map(Math.abs)) / 200,
      accepts: isFactor,
      onChange: inGesture('scale', (typed, options) => {
        const scale = proportional ? inProportion(node.scale, typed) : typed;
        keepInView(workbench, () => transformItem(workbench, node.id, { scale }, options));
      }),
    },
  ];

  return (
    <Section
      title="Transform"
      action={
        <IconButton
          icon={proportional ? Link2 : Link2Off}
          label={proportional ? 'Unlock proportions' : 'Lock proportions'}
          side="left"
          onClick={() => setProportional(!proportional)}
        />
      }
    >
      <fieldset className="transform" disabled={node.locked} aria-disabled={node.locked}>
        <Fields fields={fields.map((field) => ({ ...field, disabled: node.locked }))} />
        <FileUnitRow node={node} />
        <div className="button-row">
          <DropButton />
          <Tooltip
            text={
              hasCompany
                ? 'Scale it to suit the other objects, and put it among them'
                : 'There is no other object to fit it to'
            }
          >
            <Button icon={Ruler} wide disabled={!hasCompany || !info} onClick={() => fitToScene(workbench, node.id)}>
              Fit to scene
            </Button>
          </Tooltip>
        </div>
      </fieldset>
    </Section>
  );
}
