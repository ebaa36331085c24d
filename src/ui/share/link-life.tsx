import { useState, type ReactNode } from 'react';
import { madeLinks } from '../../storage/made-links.ts';
import type { ShareOptions } from '../../workbench/sharing/link.ts';
import { MOMENT } from '../widgets/entries.tsx';
import { Row } from '../widgets/section.tsx';
import { Select } from '../widgets/select.tsx';

export interface Life {
  /** The link to update. Without one, a new one is made. */
  readonly update?: string;
  /** The last day on which it opens, as a date box has it. Empty for none, and undefined to leave it as it is. */
  readonly lastDay?: string;
}

/** A day by this machine's clock, as 2030-12-31. */
const dayOf = (ms: number): string =>
  new Date(ms - 60_000 * new Date(ms).getTimezoneOffset()).toISOString().slice(0, 10);

export const lifeOptions = ({ update, lastDay }: Life): Pick<ShareOptions, 'update' | 'expiresAt'> => ({
  update,
  expiresAt: lastDay === undefined ? undefined : (lastDay && `${lastDay}T23:59:59`) || null,
});

/** Which view-only link shows the scene, and until when. */
export function LinkLife({ life, onChange }: { life: Life; onChange: (life: Life) => void }): ReactNode {
  const [today] = useState(() => dayOf(Date.now()));
  const links = madeLinks().flatMap((made) =>
    'ticket' in made && made.published ? { ...made, ...made.published } : [],
  );
  const options = links.map(({ link, title, madeAt }) => ({
    value: link,
    text: `${title}, ${MOMENT.format(madeAt)}`,
    group: 'In place of what this link shows',
  }));
  const expiresAt = links.find(({ link }) => link === life.update)?.expiresAt;
  return (
    <div className="rows share-life">
      {links.length > 0 && (
        <Row label="Publish to">
          <Select
            label="Publish to"
            value={life.update ?? ''}
            options={[{ value: '', text: 'A new link' }, ...options]}
            onChange={(link) => onChange({ update: link || undefined })}
          />
        </Row>
      )}
      <Row label="Expires after">
        <input
          type="date"
          className="text-box"
          aria-label="Expires after"
          min={today}
          max="9999-12-30"
          value={life.lastDay ?? (expiresAt === undefined ? '' : dayOf(expiresAt))}
          onChange={({ target }) => onChange({ ...life, lastDay: target.value })}
        />
      </Row>
    </div>
  );
}
