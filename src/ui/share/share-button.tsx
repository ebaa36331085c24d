import { Check, Copy, Laptop, Link2 } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { messageOf } from '../../formats/format-error.ts';
import { TokenError } from '../../storage/links/errors.ts';
import { isCancellation } from '../../workbench/jobs.ts';
import { shareScene } from '../../workbench/share.ts';
import { formatBytes } from '../format.ts';
import { useSceneIsEmpty } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Popover } from '../widgets/popover.tsx';
import { Callout } from '../widgets/section.tsx';
import './share.css';

type Shared = Awaited<ReturnType<typeof shareScene>>;
type Outcome = { state: 'working' } | { state: 'ready'; shared: Shared } | { state: 'failed'; error: unknown };

function LinkView({ link, localOnly, uploadedBytes }: Shared): ReactNode {
  const [copy, setCopy] = useState<'untried' | 'done' | 'refused'>('untried');
  const box = useRef<HTMLInputElement>(null);
  const copyLink = (): void => {
    const refused = (): void => {
      box.current?.select();
      setCopy('refused');
    };
    navigator.clipboard.writeText(link).then(() => setCopy('done'), refused);
  };
  return (
    <>
      <div className="share-row">
        <input ref={box} aria-label="Link" value={link} readOnly onFocus={(event) => event.currentTarget.select()} />
        <Button variant="primary" icon={copy === 'done' ? Check : Copy} onClick={copyLink}>
          {copy === 'done' ? 'Copied' : 'Copy'}
        </Button>
      </div>
      {copy === 'refused' && (
        <p className="hint">The browser keeps its clipboard closed. The link is selected: copy it by hand.</p>
      )}
      {uploadedBytes > 0 && (
        <p className="hint">
          {formatBytes(uploadedBytes)} went to the store at {location.host}.
        </p>
      )}
      {localOnly && (
        <Callout icon={Laptop}>
          <strong>This link only works on this machine.</strong> To send it to someone, run Tessera at an address that
          they can reach: see <code>tessera serve --help</code>.
        </Callout>
      )}
    </>
  );
}

function Failure({ error, onRetry }: { error: unknown; onRetry: (token?: string) => void }): ReactNode {
  const [token, setToken] = useState('');
  const needsToken = error instanceof TokenError;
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

/** Each opening makes a link to the scene as it is then. The panel leaves the scene and the status bar's progress in view. */
export function ShareButton(): ReactNode {
  const empty = useSceneIsEmpty();
  const [outcome, setOutcome] = useState<Outcome>({ state: 'working' });
  const latest = useRef<{ attempt?: Promise<Shared>; token?: string }>({});

  const share = (token = latest.current.token): void => {
    const attempt = shareScene({ token });
    latest.current = { attempt, token };
    const settle = (next: Outcome): void => {
      if (latest.current.attempt === attempt) setOutcome(next);
    };
    setOutcome({ state: 'working' });
    attempt.then(
      (shared) => settle({ state: 'ready', shared }),
      (error: unknown) => settle({ state: 'failed', error }),
    );
  };

  const trigger = (
    <Button variant="primary" icon={Link2} disabled={empty}>
      Share
    </Button>
  );
  return (
    <Popover title="Share this scene" trigger={trigger} wide onOpen={() => share()}>
      <p className="share-about">
        Whoever opens the link gets their own copy of the scene as it is now, from this camera.
      </p>
      {outcome.state === 'working' && (
        <p className="share-wait hint" role="status">
          Making the link…
        </p>
      )}
      {outcome.state === 'ready' && <LinkView {...outcome.shared} />}
      {outcome.state === 'failed' && <Failure error={outcome.error} onRetry={share} />}
    </Popover>
  );
}
