import type { CSSProperties, KeyboardEvent, ReactNode } from 'react';
import type { Camera } from '../../geometry/camera.ts';
import { clamp } from '../../geometry/clamp.ts';
import { LIMITS } from '../../scene/document.ts';
import { findItem } from '../../scene/items.ts';
import { currentScene } from '../../scene/scene-store.ts';
import type { Point } from '../../viewport/screen.ts';
import { addNote } from '../../workbench/editing/annotations.ts';
import type { Pick } from '../../workbench/rays/pick.ts';
import { select } from '../../workbench/editing/select.ts';
import { attempt } from '../attempt.ts';
import { usePage } from '../page-store.ts';

const WIDTH_PX = 260;
const MARGIN_PX = 8;
const GAP_PX = 20;

/** Beside its pin, on the side with more room, and all within the picture. */
export function cardStyle([x, y]: Point, { width, height }: Camera): CSSProperties {
  const across = Math.min(WIDTH_PX, width - 2 * MARGIN_PX);
  const left = clamp(x - across / 2, MARGIN_PX, width - across - MARGIN_PX);
  const side = y < height / 2 ? { top: y + GAP_PX } : { bottom: height - y + GAP_PX };
  return { left, width: across, maxHeight: Math.max(y, height - y) - GAP_PX - MARGIN_PX, ...side };
}

function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const { key, shiftKey, currentTarget, nativeEvent } = event;
  if (nativeEvent.isComposing || !(key === 'Escape' || (key === 'Enter' && !shiftKey))) return;
  event.preventDefault();
  if (key === 'Escape') currentTarget.value = '';
  currentTarget.closest('.stage')?.querySelector('canvas')?.focus();
}

/** The note joins the scene when its box loses the focus, unless it is blank. */
export function NewNoteCard({ at, style }: { at: Pick; style: CSSProperties }): ReactNode {
  const finish = (text: string): void => {
    usePage.setState({ newNote: undefined });
    const anchor = findItem(currentScene(), at.node) ? at : { point: at.point };
    if (text !== '') attempt(() => select([addNote(anchor, text)]));
  };
  return (
    <div className="popup note-card" style={style}>
      <textarea
        className="text-box"
        aria-label="Text of the note"
        placeholder="Write a note"
        maxLength={LIMITS.textLength}
        autoFocus
        onKeyDown={onKeyDown}
        onBlur={({ target }) => finish(target.value.trim())}
      />
      <p className="hint">Enter saves, and Esc cancels.</p>
    </div>
  );
}
