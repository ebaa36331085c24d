import { Boxes, Folder } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import * as bounds from '../../geometry/maths/bounds.ts';
import { rotationFromEuler } from '../../geometry/maths/euler.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { fullNodeBounds, nodeInfo } from '../../runtime/node-bounds.ts';
import { isMovable } from '../../scene/item-transforms.ts';
import { describeItems, type ItemId } from '../../scene/items.ts';
import { nodesUnder } from '../../scene/outline.ts';
import { startMoving, type MoveOptions } from '../../workbench/editing/move-items.ts';
import { boundsOfItems, itemsUnder } from '../../workbench/item-bounds.ts';
import { attempt } from '../attempt.ts';
import { formatContents } from '../contents.ts';
import { formatNumber, formatSize } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import type { Field } from '../widgets/field-binding.ts';
import { Fields } from '../widgets/fields.tsx';
import { Facts, Section } from '../widgets/section.tsx';
import { MaterialSection } from './material-section.tsx';
import { formatDegrees, isCoordinate, isFactor, positionField } from './number-fields.ts';
import { ObjectTitle } from './object-title.tsx';
import { DropButton } from './transform-section.tsx';

const AT_REST = { degrees: [0, 0, 0] as vec3.Vec3, factor: 1 };

/** Several things have no rotation or scale in common, so those two boxes apply a change and then return to rest. */
function useFields(ids: readonly ItemId[], box: bounds.Bounds): Field[] {
  const [held, setHeld] = useState(AT_REST);
  const move = useRef<ReturnType<typeof startMoving>>(undefined);
  const apply = (shown: Partial<typeof AT_REST>, motion: MoveOptions, finished: boolean): void => {
    move.current ??= startMoving(workbench, ids);
    attempt(() => move.current?.(motion, { gesture: 'together' }));
    setHeld({ ...AT_REST, ...(!finished && shown) });
    if (!finished) return;
    move.current = undefined;
    workbench.history.endGesture();
  };
  const middle = bounds.center(box);
  return [
    positionField(
      middle,
      (to, options) => attempt(() => startMoving(workbench, ids)({ shift: vec3.subtract(to, middle) }, options)),
      bounds.longestSide(box),
    ),
    {
      kind: 'vector',
      label: 'Turn by',
      value: held.degrees,
      format: formatDegrees,
      perPixel: 0.5,
      accepts: isCoordinate,
      onChange: (degrees, finished) => apply({ degrees }, { turn: rotationFromEuler(degrees) }, finished),
    },
    {
      kind: 'number',
      label: 'Scale by',
      value: held.factor,
      format: formatNumber,
      perPixel: 0.005,
      accepts: (factor) => factor > 0 && isFactor(factor),
      onChange: (factor, finished) => apply({ factor }, { factor }, finished),
    },
  ];
}

/** For a group, or for more than one row. */
export function SeveralInspector({ ids }: { ids: readonly ItemId[] }): ReactNode {
  const scene = useScene((state) => state.scene);
  // `nodeInfo` reads these two stores.
  useSession((session) => session.assets);
  useSession((session) => session.editedInfo);
  const nodes = nodesUnder(scene, ids);
  const box = boundsOfItems(workbench, itemsUnder(workbench, ids).filter(isMovable));
  const fields = useFields(ids, box);
  const disabled = nodes.some(({ locked }) => locked);
  const contents = formatContents(nodes.flatMap((node) => nodeInfo(workbench.runtime, node) ?? [])).join(', ');
  return (
    <>
      <ObjectTitle
        icon={ids.length === 1 ? Folder : Boxes}
        name={describeItems(scene, ids)}
        kind={ids.length === 1 ? `Group of ${nodes.length}` : 'Selection'}
      >
        {contents && (
          <Facts
            facts={[
              ['Holds', contents],
              [
                'Size',
                formatSize(
                  bounds.size(nodes.map((node) => fullNodeBounds(workbench.runtime, node)).reduce(bounds.union, box)),
                  scene.unit,
                ),
              ],
            ]}
          />
        )}
      </ObjectTitle>
      {!bounds.isEmpty(box) && (
        <Section title="Transform">
          <fieldset className="transform" disabled={disabled} aria-disabled={disabled}>
            <Fields fields={fields.map((field) => ({ ...field, disabled }))} />
            {nodes.length > 0 && (
              <div className="button-row">
                <DropButton />
              </div>
            )}
          </fieldset>
        </Section>
      )}
      <MaterialSection nodes={nodes} />
    </>
  );
}
