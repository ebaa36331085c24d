import { useLayoutEffect, type ReactNode } from 'react';
import { sessionStore } from '../../scene/session-store.ts';
import { takePointer, type Pointer } from '../../viewport/pointer-tool.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { pick } from '../../workbench/rays/pick.ts';
import { usePage } from '../page-store.ts';
import { useEscape } from './use-escape.ts';

async function startNote({ inFrame }: Pointer): Promise<void> {
  const at = await pick(...inFrame);
  if (at) usePage.setState({ newNote: at });
}

export default function NoteOptions(): ReactNode {
  useLayoutEffect(
    () => takePointer({ cursor: 'crosshair', click: (pointer) => void alertOnFailure(startNote(pointer)) }),
    [],
  );
  useEscape(() => sessionStore.setState({ tool: 'move' }));
  return <span className="hint">Click a surface to pin a note to it</span>;
}
