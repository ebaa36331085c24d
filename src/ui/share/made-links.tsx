import { useState, type ReactNode } from 'react';
import type { Ticket } from '../../storage/links/ticket.ts';
import { madeLinks } from '../../storage/made-links.ts';
import { withdraw } from '../../workbench/sharing/link.ts';
import { formatCount } from '../format.ts';
import { workbench } from '../page-workbench.ts';
import { ConfirmButton } from '../widgets/confirm-button.tsx';
import { Entries, Entry, MOMENT } from '../widgets/entries.tsx';

interface MadeLinksProps {
  /** That of the link which the panel shows. */
  readonly current: Ticket | undefined;
  readonly onWithdrawn: (ticket: Ticket) => void;
}

/** The links that this browser made, each with a way to withdraw it. One can also be withdrawn by its address. */
export function MadeLinks({ current, onWithdrawn }: MadeLinksProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [pasted, setPasted] = useState('');
  const links = madeLinks();
  const close = (made: Parameters<typeof withdraw>[1]): void =>
    void workbench.jobs.alertOnFailure(
      withdraw(workbench, made).then((ticket) => {
        setPasted('');
        onWithdrawn(ticket);
      }),
    );
  if (links.length === 0) return null;
  return (
    <details className="share-part" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Withdraw a link ({formatCount(links.length)})</summary>
      {isOpen && (
        <>
          <Entries label="Made in this browser">
            {links.map((made) => (
              <Entry
                key={'link' in made ? made.link : made.ticket.id}
                title={made.title}
                at={made.madeAt}
                note={
                  'ticket' in made && made.published?.expiresAt
                    ? `Closes on ${MOMENT.format(made.published.expiresAt)}`
                    : undefined
                }
                details={'ticket' in made && made.ticket.id === current?.id ? ['The one above'] : []}
              >
                <ConfirmButton onConfirm={() => close(made)}>Withdraw</ConfirmButton>
              </Entry>
            ))}
          </Entries>
          <div className="share-row">
            <input
              aria-label="Address to close"
              placeholder="Or paste a link that was made here"
              value={pasted}
              onChange={(event) => setPasted(event.target.value.trim())}
            />
            {pasted && <ConfirmButton onConfirm={() => close({ link: pasted })}>Withdraw</ConfirmButton>}
          </div>
        </>
      )}
    </details>
  );
}
