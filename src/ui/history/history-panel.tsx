import type { ReactNode } from 'react';
import { historyOf } from '../../scene/history.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { List, walkingKeys } from '../widgets/list.tsx';

/** Choosing a step shows the scene as that step left it. Later steps stay until the next edit. */
export default function HistoryPanel(): ReactNode {
  const past = useScene((state) => state.past);
  const future = useScene((state) => state.future);
  const { steps, done } = historyOf({ past, future });
  return (
    <List
      role="listbox"
      label="History"
      active={`step-${done}`}
      keys={walkingKeys(done, steps.length + 1, workbench.history.travelTo)}
    >
      {['Start', ...steps].map((label, index) => (
        <div
          key={index}
          id={`step-${index}`}
          className="list-row"
          role="option"
          aria-selected={index === done}
          data-faint={index > done || undefined}
          onClick={() => workbench.history.travelTo(index)}
        >
          <span className="truncate" title={label}>
            {label}
          </span>
        </div>
      ))}
    </List>
  );
}
