import { useState, type ReactNode } from 'react';
import { madeLinks } from '../../storage/made-links.ts';
import { alertOnFailure } from '../../workbench/jobs.ts';
import { withdraw } from '../../workbench/documents/share.ts';
import { ConfirmButton } from '../widgets/confirm-button.tsx';
import { Entries, Entry } from '../widgets/entries.tsx';

interface MadeLinksProps {
  /** The link that the panel shows. */
  readonly current: string | undefined;
  readonly onCurrentWithdrawn: () => void;
}

/** The links that this browser made, each with a way to withdraw it. */
export function MadeLinks({ current, onCurrentWithdrawn }: MadeLinksProps): ReactNode {
  const [withdrawn, setWithdrawn] = useState<readonly string[]>([]);
  const links = madeLinks().filter(({ link }) => !withdrawn.includes(link));
  const close = async (link: string): Promise<void> => {
    await withdraw(link);
    setWithdrawn((before) => [...before, link]);
    if (link === current) onCurrentWithdrawn();
  };
  if (links.length === 0) return null;
  return (
    <details className="share-part">
      <summary>Withdraw a link ({links.length})</summary>
      <Entries label="Made in this browser">
        {links.map(({ link, title, madeAt }) => (
          <Entry key={link} title={title} at={madeAt} details={link === current ? ['The one above'] : []}>
            <ConfirmButton onConfirm={() => void alertOnFailure(close(link))}>Withdraw</ConfirmButton>
          </Entry>
        ))}
      </Entries>
    </details>
  );
}
