import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Scene } from '../../scene/document.ts';
import { itemById, nameOf, type ItemId } from '../../scene/items.ts';
import { tourIds } from '../../scene/presentation.ts';
import { IconButton } from '../widgets/button.tsx';

interface TourListProps {
  readonly scene: Scene;
  readonly onChange: (tour: readonly ItemId[]) => void;
}

/** The tour's stops in order, and under them the saved views and notes that are left out of it. */
export function TourList({ scene, onChange }: TourListProps): ReactNode {
  const all = new Set([...scene.savedViews, ...scene.notes].map(({ id }) => id));
  const tour = [...new Set(tourIds(scene))].filter((id) => all.has(id));
  if (all.size === 0) return <p className="hint">Save views or add notes to make one.</p>;
  const move = (from: number, by: number): void =>
    onChange(tour.toSpliced(from, 1).toSpliced(from + by, 0, tour[from]));
  return (
    <ol className="tour-list" aria-label="Tour">
      {[...new Set([...tour, ...all])].map((id, index) => {
        const [name, isStop] = [nameOf(itemById(scene, id)), index < tour.length];
        return (
          <li key={id}>
            <label className="share-choice">
              <input
                type="checkbox"
                checked={isStop}
                onChange={() => onChange(isStop ? tour.toSpliced(index, 1) : [...tour, id])}
              />
              <span className="truncate">{name}</span>
            </label>
            {isStop && (
              <IconButton
                icon={ArrowUp}
                label={`Show ${name} earlier`}
                disabled={index === 0}
                onClick={() => move(index, -1)}
              />
            )}
            {isStop && (
              <IconButton
                icon={ArrowDown}
                label={`Show ${name} later`}
                disabled={index === tour.length - 1}
                onClick={() => move(index, 1)}
              />
            )}
          </li>
        );
      })}
    </ol>
  );
}
