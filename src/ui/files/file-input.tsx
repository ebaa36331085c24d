import { createRef, type ChangeEvent, type ReactNode } from 'react';
import { sourceOfFile } from '../../formats/source.ts';
import { openWhenReady } from './open-when-ready.ts';

const input = createRef<HTMLInputElement>();

/** Shows the browser's picker. One input serves both kinds, since outside programs expect to find just one. */
export function chooseFiles(kind: 'files' | 'folder'): void {
  if (!input.current) return;
  input.current.webkitdirectory = kind === 'folder';
  input.current.click();
}

function reset(element: HTMLInputElement): void {
  // Without this, choosing the same file again would not be a change.
  element.value = '';
  element.webkitdirectory = false;
}

function openChosen({ currentTarget }: ChangeEvent<HTMLInputElement>): void {
  const files = Array.from(currentTarget.files ?? [], sourceOfFile);
  reset(currentTarget);
  if (files.length > 0) openWhenReady(files);
}

export function FileInput(): ReactNode {
  return <input ref={input} type="file" multiple hidden onChange={openChosen} />;
}
