import { PackageOpen } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { messageOf } from '../../formats/format-error.ts';
import { NoStoreError, TokenError } from '../../storage/links/errors.ts';
import { isCancellation } from '../../runtime/jobs.ts';
import { Button } from '../widgets/button.tsx';
import { Callout } from '../widgets/section.tsx';

/** Why there is no link, and what can be done about it. */
export function Failure({ error, onRetry }: { error: unknown; onRetry: (token?: string) => void }): ReactNode {
  const [token, setToken] = useState('');
  if (error instanceof NoStoreError) {
    return (
      <Callout icon={PackageOpen}>
        {error.message} Send a static site or a project file from below, or run Tessera with <code>tessera serve</code>.
      </Callout>
    );
  }
  return (
    <>
      {isCancellation(error) ? (
        <p>Cancelled.</p>
      ) : (
        <p role="alert" className="share-error">
          {messageOf(error)}
        </p>
      )}
      <form
        className="share-row"
        onSubmit={(event) => {
          event.preventDefault();
          onRetry(token.trim() || undefined);
        }}
      >
        {error instanceof TokenError && (
          <input
            type="password"
            aria-label="Upload token"
            placeholder="Upload token"
            autoComplete="off"
            autoFocus
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        )}
        <Button type="submit">Try again</Button>
      </form>
    </>
  );
}
