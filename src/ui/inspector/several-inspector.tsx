import { Boxes, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import * as bounds from '../../geometry/maths/bounds.ts';
import { fullNodeBounds, nodeInfo } from '../../runtime/node-bounds.ts';
import { isMovable } from '../../scene/item-transforms.ts';
import { describeItems, type ItemId } from '../../scene/items.ts';
import { nodesUnder } from '../../scene/outline.ts';
import { startMoving } from '../../workbench/editing/move-items.ts';
import { boundsOfItems, itemsUnder } from '../../workbench/item-bounds.ts';
import { canRun } from '../command.ts';
import { COMMANDS } from '../commands.ts';
import { formatContents } from '../contents.ts';
import { formatSize } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { Fields } from '../widgets/fields.tsx';
import { Facts, Section } from '../widgets/section.tsx';
import { Actions } from './actions.tsx';
import { MaterialSection } from './material-section.tsx';
import { useMotionFields } from './motion-fields.ts';
import { ObjectTitle } from './object-title.tsx';
import { DropButton } from './transform-section.tsx';

/** For a group, or for more than one row. */
export function SeveralInspector({ ids }: { ids: readonly ItemId[] }): ReactNode {
  const scene = useScene((state) => state.scene);
  // `nodeInfo` reads these two stores.
  useSession((session) => session.assets);
  useSession((session) => session.editedInfo);
  const nodes = nodesUnder(scene, ids);
  const items = itemsUnder(workbench, ids).filter(isMovable);
  const box = boundsOfItems(workbench, items);
  const others = boundsOfItems(
    workbench,
    items.filter(({ list }) => list !== 'nodes'),
  );
  const fields = useMotionFields(() => startMoving(workbench, ids), box);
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
                  bounds.size(
                    nodes.map((node) => fullNodeBounds(workbench.runtime, node)).reduce(bounds.union, others),
                  ),
                  scene.unit,
                ),
              ],
            ]}
          />
        )}
        {nodes.length > 1 && <Actions commands={[COMMANDS.compare, COMMANDS.combine].filter(canRun)} />}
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
