import { useLayoutEffect, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { takePointer } from '../../viewport/store.ts';
import { isFreeKey } from '../free-key.ts';
import { workbench } from '../page-workbench.ts';
import { dropDraft, finishDraft, placeDraft, useNoteDraft } from './note-draft.ts';
import { useEscape } from './use-escape.ts';

/** The box takes the focus during the event, so the browser types this very key into it. */
function typeIntoDraft(event: KeyboardEvent): void {
  const { draft, expectsText } = useNoteDraft.getState();
  const isText = draft ? /^(.|Backspace)$/u.test(event.key) : expectsText && /^\S$/u.test(event.key);
  if (!isText || event.ctrlKey || event.metaKey || !isFreeKey(event)) return;
  event.stopPropagation();
  flushSync(() => useNoteDraft.setState({ draft: draft ?? { text: '' } }));
  document.querySelector<HTMLElement>('.note-card textarea')?.focus();
}

/** After a tap, the browser would move the focus from the box that has just opened to the canvas. */
function keepFocusInDraft(event: TouchEvent): void {
  if (event.target instanceof HTMLCanvasElement && event.cancelable) event.preventDefault();
}

/** It is not loaded on demand, since the click and the text may follow the choice of the tool at once. */
export function NoteOptions(): ReactNode {
  useLayoutEffect(
    () => takePointer(workbench, { cursor: 'crosshair', click: (pointer) => void placeDraft(pointer) }),
    [],
  );
  useLayoutEffect(() => {
    useNoteDraft.setState({ expectsText: true });
    const listening = new AbortController();
    document.addEventListener('keydown', typeIntoDraft, { signal: listening.signal });
    document.addEventListener('touchend', keepFocusInDraft, { signal: listening.signal });
    return () => {
      listening.abort();
      finishDraft();
      dropDraft();
    };
  }, []);
  useEscape(() => workbench.session.setState({ tool: 'move' }));
  return <span className="hint">Click a surface to pin a note to it</span>;
}
