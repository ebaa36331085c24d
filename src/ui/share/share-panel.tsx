import { FileArchive, PackageOpen, Save } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../formats/format-error.ts';
import type { SharedLink } from '../../storage/links/create-link.ts';
import { NoStoreError, TokenError } from '../../storage/links/errors.ts';
import { isCancellation } from '../../workbench/jobs.ts';
import { shareScene } from '../../workbench/documents/share.ts';
import { downloadProject, downloadSite } from '../files/save-scene.ts';
import { Button } from '../widgets/button.tsx';
import { Callout } from '../widgets/section.tsx';
import { LinkView } from './link-view.tsx';
import { MadeLinks } from './made-links.tsx';
import './share.css';

type Outcome =
  | { state: 'working' | 'withdrawn' }
  | { state: 'ready'; shared: SharedLink }
  | { state: 'failed'; error: unknown };

/** It lasts as long as the page, and is never stored. */
let uploadToken: string | undefined;

function attempt(token = uploadToken): Promise<Outcome> {
  uploadToken = token;
  return shareScene({ token }).then(
    (shared) => ({ state: 'ready', shared }),
    (error: unknown) => ({ state: 'failed', error }),
  );
}

function Failure({ error, onRetry }: { error: unknown; onRetry: (token?: string) => void }): ReactNode {
  const [token, setToken] = useState('');
  const needsToken = error instanceof TokenError;
  if (error instanceof NoStoreError) {
    return (
      <Callout icon={PackageOpen}>
        {error.message} Send it as a file instead, or run Tessera with <code>tessera serve</code>.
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
        {needsToken && (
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

/** Each opening makes a link to the scene as it is then. */
export default function SharePanel(): ReactNode {
  const [outcome, setOutcome] = useState<Outcome>({ state: 'working' });
  useEffect(() => void attempt().then(setOutcome), []);
  const retry = (token?: string): void => {
    setOutcome({ state: 'working' });
    void attempt(token).then(setOutcome);
  };
  return (
    <>
      {(outcome.state === 'working' || outcome.state === 'withdrawn') && (
        <p className="share-wait hint" role="status">
          {outcome.state === 'working' ? 'Making the link…' : 'The link is withdrawn.'}
        </p>
      )}
      {outcome.state === 'ready' && <LinkView {...outcome.shared} />}
      {outcome.state === 'failed' && <Failure error={outcome.error} onRetry={retry} />}
      <section className="share-part share-files">
        <Button icon={Save} wide onClick={downloadProject}>
          Project file
        </Button>
        <Button icon={FileArchive} wide onClick={downloadSite}>
          Static site
        </Button>
        <p className="hint">Opens in any Tessera, with all its files.</p>
        <p className="hint">A zip that shows the scene from any web host.</p>
      </section>
      <MadeLinks
        current={outcome.state === 'ready' ? outcome.shared.link : undefined}
        onCurrentWithdrawn={() => setOutcome({ state: 'withdrawn' })}
      />
    </>
  );
}
