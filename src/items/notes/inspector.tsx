import { MessageSquareText } from 'lucide-react';
import type { ReactNode } from 'react';
import { LIMITS } from '../../scene/document.ts';
import { ObjectTitle } from '../../ui/inspector/object-title.tsx';
import { pinnedTo } from '../../ui/inspector/pinned-to.ts';
import { workbench } from '../../ui/page-workbench.ts';
import { useScene } from '../../ui/stores.ts';
import { Facts } from '../../ui/widgets/section.tsx';
import { setNoteText } from './actions.ts';
import type { Note } from './kind.ts';

export default function NoteInspector({ value: note }: { value: Note }): ReactNode {
  const scene = useScene((state) => state.scene);
  return (
    <ObjectTitle icon={MessageSquareText} name={`Note ${scene.notes.indexOf(note) + 1}`} kind="Pinned note">
      <textarea
        className="text-box"
        aria-label="Text"
        value={note.text}
        maxLength={LIMITS.textLength}
        onChange={({ target }) => setNoteText(workbench, note.id, target.value, { gesture: note.id })}
        onBlur={workbench.history.endGesture}
      />
      <Facts facts={[pinnedTo(scene, [note.at])]} />
    </ObjectTitle>
  );
}
