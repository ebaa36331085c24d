import type { CSSProperties, ReactNode } from 'react';
import { useStore } from 'zustand';
import { anchorsAreShown } from '../../scene/anchors.ts';
import type { Scene } from '../../scene/document.ts';
import { KIND_NAMES } from '../../scene/item-kinds.ts';
import { itemsIn, type ItemId } from '../../scene/items.ts';
import { project, seenAt, type Point } from '../../controls/screen.ts';
import { viewportStore } from '../../viewport/store.ts';
import { select, toggleSelected } from '../../workbench/selection.ts';
import { lookOf, type Pin } from '../item-looks.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { cardStyle } from './note-card.tsx';
import { useNoteDraft } from './note-draft.ts';
import './pins.css';

/** More would bury the picture. The Scene list has them all. */
const MAX_PINS = 300;

const pinsOf = (scene: Scene): (Pin & { readonly id: ItemId })[] =>
  KIND_NAMES.toReversed().flatMap((list) =>
    itemsIn(scene, [list]).flatMap((item, index) => {
      const pin = anchorsAreShown(workbench.runtime, item) ? lookOf(list)?.pin?.(item.value, index) : undefined;
      return pin ? { ...pin, id: item.value.id } : [];
    }),
  );

const placed = ([x, y]: Point): CSSProperties => ({ left: x, top: y });

/** The buttons that stand for notes, measurements and lights in the picture, and the text of the selected note. */
export default function Pins(): ReactNode {
  const camera = useStore(viewportStore(workbench), (shown) => shown.camera);
  const scene = useScene((state) => state.scene);
  const selection = useSession((session) => session.selection);
  const draft = useNoteDraft((state) => state.draft);
  const shown = useSession(({ overlays }) => overlays.annotations);
  const passive = useStore(viewportStore(workbench), ({ tools }) => tools.length > 0);
  if (!camera) return null;
  const pins = pinsOf(scene).flatMap((pin) => {
    const at = seenAt(camera, pin.point);
    return at && (shown || selection.includes(pin.id)) ? { ...pin, at } : [];
  });
  const open = selection.length === 1 ? pins.find(({ id, text }) => id === selection[0] && text) : undefined;
  return (
    <>
      <div className="pins" data-passive={passive || undefined}>
        {pins.slice(0, MAX_PINS).map(({ id, kind, at, label, face }) => (
          <button
            key={id}
            className="pin"
            data-kind={kind}
            style={placed(at)}
            aria-label={label}
            aria-pressed={selection.includes(id)}
            onClick={({ shiftKey }) =>
              shiftKey || selection.includes(id) ? toggleSelected(workbench, id) : select(workbench, [id])
            }
          >
            {face}
          </button>
        ))}
      </div>
      <div aria-live="polite">
        {open && !draft && (
          <p className="popup note-card" role="note" tabIndex={0} style={cardStyle(open.at, camera)}>
            {open.text}
          </p>
        )}
      </div>
      {draft?.hit && (
        <span className="pin" data-kind="note" style={placed(project(camera, draft.hit.point))}>
          {scene.notes.length + 1}
        </span>
      )}
    </>
  );
}
