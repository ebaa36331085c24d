import { useLayoutEffect, type ReactNode } from 'react';
import { describeItems, findItem } from '../../scene/items.ts';
import { nodesUnder } from '../../scene/outline.ts';
import type { Pointer } from '../../viewport/pointer-tool.ts';
import { takePointer } from '../../viewport/store.ts';
import { standOn } from '../../workbench/editing/drop-to-ground.ts';
import { pick } from '../../workbench/rays/pick.ts';
import { select, selectedIds } from '../../workbench/selection.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { useEscape } from './use-escape.ts';

const leave = (): void => workbench.session.setState({ tool: 'move' });

async function placeAt({ inFrame }: Pointer): Promise<void> {
  const hit = await pick(workbench, ...inFrame);
  const ids = selectedIds(workbench);
  if (!hit || nodesUnder(workbench.scene, ids).some(({ id }) => id === hit.node)) return;
  if (ids.length === 0) return select(workbench, [hit.node]);
  await standOn(workbench, ids, hit.point);
  leave();
}

export default function PlaceOptions(): ReactNode {
  const selection = useSession((session) => session.selection);
  const name = useScene(
    ({ scene }) =>
      selection.length > 0 && selection.every((id) => findItem(scene, id)) && describeItems(scene, selection),
  );
  useLayoutEffect(
    () =>
      takePointer(workbench, {
        cursor: 'crosshair',
        click: (pointer) => void workbench.jobs.alertOnFailure(placeAt(pointer)),
      }),
    [],
  );
  useEscape(leave);
  return (
    <span className="hint" aria-live="polite">
      {name ? `Click another object’s surface to stand ${name} there` : 'Click the object to place'}
    </span>
  );
}
