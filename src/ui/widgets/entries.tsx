import type { ReactNode } from 'react';
import './entries.css';

export const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

interface EntryProps {
  readonly title: string;
  /** When it was made or saved, in milliseconds since 1970. */
  readonly at: number;
  readonly details: readonly string[];
  /** A line of its own under the details, which may wrap. */
  readonly note?: string;
  /** Its buttons. */
  readonly children: ReactNode;
}

/** Things that are kept somewhere, each with its details and buttons. */
export function Entries({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <ul className="entries" aria-label={label}>
      {children}
    </ul>
  );
}

export function Entry({ title, at, details, note, children }: EntryProps): ReactNode {
  return (
    <li>
      <div>
        <p className="truncate" title={title}>
          {title}
        </p>
        <p className="truncate hint">{[MOMENT.format(at), ...details].join('  ·  ')}</p>
        {note && <p className="hint entry-note">{note}</p>}
      </div>
      {children}
    </li>
  );
}
