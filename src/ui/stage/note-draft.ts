/** The note that is being written. Its box opens before its place is known, so that no key is lost or runs as a shortcut. */
import { create } from 'zustand';
import { addNote } from '../../items/notes/actions.ts';
import type { SurfacePoint } from '../../runtime/rays/picker.ts';
import { findItem } from '../../scene/items.ts';
import type { Pointer } from '../../viewport/pointer-tool.ts';
import type { Point } from '../../controls/screen.ts';
import { pick } from '../../workbench/rays/pick.ts';
import { select } from '../../workbench/selection.ts';
import { workbench } from '../page-workbench.ts';

interface NoteDraft {
  readonly text: string;
  /** The click that places it. Without one, it waits for a click on a surface. */
  readonly click?: { readonly at: Point; readonly picked: Promise<SurfacePoint | undefined> };
  /** What that click has met. */
  readonly hit?: SurfacePoint;
}

interface DraftState {
  readonly draft?: NoteDraft;
  /** From choosing the tool, or a click with it, until a note is saved or dropped. Typing then starts a draft. */
  readonly expectsText: boolean;
}

export const useNoteDraft = create<DraftState>(() => ({ expectsText: false }));

const { getState, setState } = useNoteDraft;

export const writeDraft = (text: string): void => setState(({ draft }) => ({ draft: { ...draft, text } }));

export const dropDraft = (): void => setState({ draft: undefined, expectsText: false });

export async function placeDraft({ at, inFrame }: Pointer): Promise<void> {
  finishDraft();
  const click = { at, picked: workbench.jobs.alertOnFailure(pick(workbench, ...inFrame)) };
  setState(({ draft }) => ({ draft: { text: draft?.text ?? '', click }, expectsText: true }));
  const hit = await click.picked;
  const { draft } = getState();
  if (draft?.click !== click) return;
  setState({ draft: hit ? { ...draft, hit } : draft.text ? { text: draft.text } : undefined });
}

async function save(text: string, picked: Promise<SurfacePoint | undefined>): Promise<void> {
  const hit = await picked;
  if (hit)
    return select(workbench, [
      addNote(workbench, findItem(workbench.scene, hit.node) ? hit : { point: hit.point }, text),
    ]);
  // The click missed, so the text comes back to wait for another.
  workbench.session.setState({ tool: 'note' });
  writeDraft([text, getState().draft?.text].filter(Boolean).join('\n'));
}

/** A draft that has been placed joins the scene, unless it is blank. */
export function finishDraft(): void {
  const { draft } = getState();
  const text = draft?.text.trim();
  if (!text) return setState({ draft: undefined });
  if (!draft?.click) return;
  dropDraft();
  void workbench.jobs.alertOnFailure(workbench.jobs.track(save(text, draft.click.picked)));
}
