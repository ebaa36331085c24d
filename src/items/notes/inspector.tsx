import { MessageSquareText } from 'lucide-react';
import type { ReactNode } from 'react';
import { LIMITS } from '../../scene/document.ts';
import { CameraRow } from '../../ui/cameras/camera-row.tsx';
import { ObjectTitle } from '../../ui/inspector/object-title.tsx';
import { pinnedTo } from '../../ui/inspector/pinned-to.ts';
import { workbench } from '../../ui/page-workbench.ts';
import { useScene } from '../../ui/stores.ts';
import { Facts } from '../../ui/widgets/section.tsx';
import { setNote } from './actions.ts';
import type { Note } from './kind.ts';

export default function NoteInspector({ value: note }: { value: Note }): ReactNode {
  const scene = useScene((state) => state.scene);
  return (
    <ObjectTitle icon={MessageSquareText} name={`Note ${scene.notes.indexOf(note) + 1}`} kind="Pinned note">
      <input
        className="text-box"
        aria-label="Title"
        placeholder="Title"
        value={note.title ?? ''}
        maxLength={LIMITS.nameLength}
        onChange={({ target }) =>
          setNote(workbench, note.id, { title: target.value || undefined }, { gesture: note.id })
        }
        onBlur={workbench.history.endGesture}
      />
      <textarea
        className="text-box"
        aria-label="Text"
        value={note.text}
        maxLength={LIMITS.textLength}
        onChange={({ target }) => setNote(workbench, note.id, { text: target.value }, { gesture: note.id })}
        onBlur={workbench.history.endGesture}
      />
      <CameraRow label="Seen from" value={note.camera} onChange={(camera) => setNote(workbench, note.id, { camera })} />
      <Facts facts={[pinnedTo(scene, [note.at])]} />
    </ObjectTitle>
  );
}
