import { Laptop } from 'lucide-react';
import type { ReactNode } from 'react';
import { MAX_LINK_LENGTH, type SharedLink } from '../../storage/links/create-link.ts';
import { embedSnippet } from '../../workbench/sharing/link.ts';
import { formatBytes, formatCount } from '../format.ts';
import { MOMENT } from '../widgets/entries.tsx';
import { Callout } from '../widgets/section.tsx';
import { CopyBox } from './copy-box.tsx';

export type Form = 'copy' | 'view' | 'embed';

interface LinkViewProps {
  readonly shared: SharedLink;
  readonly form: Form;
  readonly title: string;
}

export function LinkView({
  shared: { link, localOnly, uploadedBytes, expiresAt },
  form,
  title,
}: LinkViewProps): ReactNode {
  const text = form === 'embed' ? embedSnippet(link, title) : link;
  return (
    <>
      <CopyBox key={form} label={form === 'embed' ? 'Embed code' : 'Link'} text={text} />
      {uploadedBytes > 0 && (
        <p className="hint">
          {formatBytes(uploadedBytes)} went to the store at {location.host}. Anyone who has the link can read its files.
        </p>
      )}
      {expiresAt !== undefined && <p className="hint">It closes on {MOMENT.format(expiresAt)}.</p>}
      {link.length > MAX_LINK_LENGTH && (
        <p className="hint">
          There is no store here, so the link holds everything: {formatCount(link.length)} characters, which some chat
          programs cut.
        </p>
      )}
      {localOnly && (
        <Callout icon={Laptop}>
          <strong>This link only works on this machine.</strong> Send a file from below, or run Tessera at an address
          that others can reach: see <code>tessera serve --help</code>.
        </Callout>
      )}
    </>
  );
}
