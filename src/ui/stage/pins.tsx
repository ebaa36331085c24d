import type { CSSProperties, ReactNode } from 'react';
import { useStore } from 'zustand';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { anchorInWorld, anchorIsShown } from '../../scene/anchors.ts';
import type { Scene } from '../../scene/document.ts';
import type { ItemId } from '../../scene/items.ts';
import { project, seenAt, type Point } from '../../viewport/screen.ts';
import { viewportStore } from '../../viewport/store.ts';
import { select, toggleSelected } from '../../workbench/selection.ts';
import { formatMeasurement, LIGHT_ICONS } from '../item-looks.ts';
import { workbench } from '../page-workbench.ts';
import { useScene, useSession } from '../stores.ts';
import { cardStyle } from './note-card.tsx';
import { useNoteDraft } from './note-draft.ts';
import './pins.css';

/** More would bury the picture. The Scene list has them all. */
const MAX_PINS = 300;

interface Pin {
  readonly id: ItemId;
  readonly kind: 'note' | 'measurement' | 'light';
  readonly point: vec3.Vec3;
  readonly label?: string;
  readonly face: ReactNode;
  readonly text?: string;
}

function pinsOf(scene: Scene, withLights: boolean): Pin[] {
  const within = { scene, models: workbench.runtime.models };
  const notes = scene.notes.flatMap(({ id, at, text }, index): Pin[] =>
    anchorIsShown(within, at)
      ? [{ id, kind: 'note', point: anchorInWorld(within, at), label: `Note ${index + 1}`, face: index + 1, text }]
      : [],
  );
  const measurements = scene.measurements
    .filter(({ points }) => points.every((anchor) => anchorIsShown(within, anchor)))
    .map((measurement): Pin => {
      const [first, second, third] = measurement.points.map((anchor) => anchorInWorld(within, anchor));
      const point = third ? second : vec3.scale(vec3.add(first, second), 0.5);
      return { id: measurement.id, kind: 'measurement', point, face: formatMeasurement(scene, measurement) };
    });
  const lights = scene.lights
    .filter(({ visible }) => visible && withLights)
    .map(({ id, kind, name, position }): Pin => {
      const Icon = LIGHT_ICONS[kind];
      return { id, kind: 'light', point: position, label: name, face: <Icon aria-hidden /> };
    });
  return [...notes, ...measurements, ...lights];
}

const placed = ([x, y]: Point): CSSProperties => ({ left: x, top: y });

/** The buttons that stand for notes, measurements and lights in the picture, and the text of the selected note. */
export default function Pins(): ReactNode {
  const camera = useStore(viewportStore(workbench), (shown) => shown.camera);
  const scene = useScene((state) => state.scene);
  const selection = useSession((session) => session.selection);
  const viewOnly = useSession((session) => session.viewOnly);
  const draft = useNoteDraft((state) => state.draft);
  const shown = useSession(({ overlays }) => overlays.annotations);
  const passive = useStore(viewportStore(workbench), ({ tools }) => tools.length > 0);
  if (!camera) return null;
  const pins = pinsOf(scene, !viewOnly).flatMap((pin) => {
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
