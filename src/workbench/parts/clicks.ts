/** What a click in the viewport selects. */
import { isAssembly } from '../../geometry/models/part-sizes.ts';
import type { SurfacePoint } from '../../runtime/rays/picker.ts';
import { sameItems } from '../../runtime/watch.ts';
import { nodeById } from '../../scene/edits.ts';
import { pick } from '../rays/pick.ts';
import { select, toggleSelected } from '../selection.ts';
import { perWorkbench, type Workbench } from '../workbench.ts';
import { selectParts, togglePart } from './select-parts.ts';

export interface ClickOptions {
  /** Adds to the selection, or takes out of it. */
  readonly extend?: boolean;
  /** By default a click selects an object, and a click on an assembly that is selected already selects a part. */
  readonly reach?: 'object' | 'part';
}

/** A locked object takes no clicks. */
function selectHit(workbench: Workbench, hit: SurfacePoint | undefined, { extend, reach }: ClickOptions): void {
  const { selection, selectedParts } = workbench.session.getState();
  const node = hit && nodeById(workbench.scene, hit.node);
  if (!node || node.locked) return extend ? undefined : select(workbench, []);
  const model = workbench.runtime.models.loaded(node.asset);
  const isInside = extend ? selectedParts?.node === node.id : sameItems(selection, [node.id]);
  if (model && isAssembly(model) && (reach ? reach === 'part' : isInside)) {
    if (extend) togglePart(workbench, node.id, hit.part);
    else selectParts(workbench, { node: node.id, parts: [hit.part] });
  } else if (extend) toggleSelected(workbench, node.id);
  else select(workbench, [node.id]);
}

type ClickHandler = (hit: SurfacePoint | undefined) => void;

const clicksOf = perWorkbench((): { taker?: ClickHandler } => ({}));

/** Sends the viewport's clicks to `handle`, in place of selecting, until the function that it returns is called. */
export function takeClicks(workbench: Workbench, handle: ClickHandler): () => void {
  const clicks = clicksOf(workbench);
  clicks.taker = handle;
  return () => void (clicks.taker = clicks.taker === handle ? undefined : clicks.taker);
}

export async function clickAt(
  workbench: Workbench,
  xPx: number,
  yPx: number,
  options: ClickOptions = {},
): Promise<void> {
  const hit = await pick(workbench, xPx, yPx);
  const { taker } = clicksOf(workbench);
  if (taker) taker(hit);
  else selectHit(workbench, hit, options);
}
