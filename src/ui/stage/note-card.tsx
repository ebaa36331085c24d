import { useLayoutEffect, useRef, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import { LIMITS } from '../../scene/document.ts';
import { project, type Point } from '../../controls/screen.ts';
import { viewportStore } from '../../viewport/store.ts';
import { workbench } from '../page-workbench.ts';
import { usePanels } from '../shell/panels.ts';
import { dropDraft, finishDraft, useNoteDraft, writeDraft } from './note-draft.ts';
import './pins.css';

const WIDTH_PX = 260;
const MARGIN_PX = 8;
const GAP_PX = 20;
const BESIDE_TOOLS_PX = 57;
const ABOVE_FOOT_PX = 56;
/** A note that has no place yet waits under the tool's strip, clear of the tool bar. */
const WAITING_STYLE = { left: BESIDE_TOOLS_PX, top: 59, width: WIDTH_PX };

/** Beside its pin, on the side with more room, and all within the picture. On a phone it goes to that side's edge. */
export function cardStyle([x, y]: Point, { width, height }: Camera): CSSProperties {
  if (usePanels.getState().narrow) {
    const edge = y < 0.6 * height ? { bottom: ABOVE_FOOT_PX } : { top: MARGIN_PX };
    return { left: BESIDE_TOOLS_PX, right: MARGIN_PX, maxHeight: 0.25 * height, ...edge };
  }
  const across = Math.min(WIDTH_PX, width - 2 * MARGIN_PX);
  const left = clamp(x - across / 2, MARGIN_PX, width - across - MARGIN_PX);
  const side = y < height / 2 ? { top: y + GAP_PX } : { bottom: height - y + GAP_PX };
  return { left, width: across, maxHeight: Math.max(y, height - y) - GAP_PX - MARGIN_PX, ...side };
}

function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const { key, shiftKey, currentTarget, nativeEvent } = event;
  if (nativeEvent.isComposing || !(key === 'Escape' || (key === 'Enter' && !shiftKey))) return;
  event.preventDefault();
  if (key === 'Escape') dropDraft();
  currentTarget.closest('.stage')?.querySelector('canvas')?.focus();
}

/** The box of the note that is being written. The note is finished when the box loses the focus. */
export function NewNoteCard(): ReactNode {
  const draft = useNoteDraft((state) => state.draft);
  const camera = useStore(viewportStore(workbench), (shown) => draft && shown.camera);
  const box = useRef<HTMLTextAreaElement>(null);
  const [isOpen, click] = [draft !== undefined, draft?.click];
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(LIMITS.textLength, LIMITS.textLength);
  }, [isOpen, click]);
  if (!draft) return null;
  const at = camera && (draft.hit ? project(camera, draft.hit.point) : click?.at);
  return (
    <div className="popup note-card" style={camera && at ? cardStyle(at, camera) : WAITING_STYLE}>
      <textarea
        ref={box}
        className="text-box"
        aria-label="Text of the note"
        placeholder="Write a note"
        maxLength={LIMITS.textLength}
        value={draft.text}
        onChange={({ target }) => writeDraft(target.value)}
        onKeyDown={onKeyDown}
        onBlur={finishDraft}
      />
      <p className="hint">{click ? 'Enter saves, and Esc cancels.' : 'Now click the place that it is about.'}</p>
    </div>
  );
}
