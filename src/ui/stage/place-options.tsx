import { useLayoutEffect, type ReactNode } from 'react';
import { describeItems, findItem } from '../../scene/items.ts';
import { nodesUnder } from '../../scene/outline.ts';
import { currentScene } from '../../scene/scene-store.ts';
import { sessionStore } from '../../scene/session-store.ts';
import { takePointer, type Pointer } from '../../viewport/pointer-tool.ts';
import { standOn } from '../../workbench/editing/drop-to-ground.ts';
import { chosenIds, select } from '../../workbench/editing/select.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { pick } from '../../workbench/rays/pick.ts';
import { useScene, useSession } from '../stores.ts';
import { useEscape } from './use-escape.ts';

const leave = (): void => sessionStore.setState({ tool: 'move' });

async function placeAt({ inFrame }: Pointer): Promise<void> {
  const hit = await pick(...inFrame);
  const ids = chosenIds();
  if (!hit || nodesUnder(currentScene(), ids).some(({ id }) => id === hit.node)) return;
  if (ids.length === 0) return select([hit.node]);
  await standOn(ids, hit.point);
  leave();
}

export default function PlaceOptions(): ReactNode {
  const chosen = useSession((session) => session.chosen);
  const name = useScene(
    ({ scene }) => chosen.length > 0 && chosen.every((id) => findItem(scene, id)) && describeItems(scene, chosen),
  );
  useLayoutEffect(
    () => takePointer({ cursor: 'crosshair', click: (pointer) => void alertOnFailure(placeAt(pointer)) }),
    [],
  );
  useEscape(leave);
  return (
    <span className="hint" aria-live="polite">
      {name ? `Click another object’s surface to stand ${name} there` : 'Click the object to place'}
    </span>
  );
}
