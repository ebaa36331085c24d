import { Eye, FileArchive, Link2, Save } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { hasRemovedParts } from '../../geometry/models/arrange.ts';
import type { Ticket } from '../../storage/links/ticket.ts';
import { shareScene, type MadeShare } from '../../workbench/sharing/link.ts';
import type { PreparedFiles } from '../../workbench/sharing/packing.ts';
import { shareProject } from '../../workbench/sharing/project.ts';
import { saveStaticSite } from '../../workbench/sharing/static-site.ts';
import { saveToDisk } from '../files/save-to-disk.ts';
import { workbench } from '../page-workbench.ts';
import { useScene } from '../stores.ts';
import { Button } from '../widgets/button.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { Contents } from './contents.tsx';
import { Failure } from './failure.tsx';
import { LinkLife, lifeOptions, type Life } from './link-life.tsx';
import { LinkView, type Form } from './link-view.tsx';
import { MadeLinks } from './made-links.tsx';
import { PresentationSettings } from './presentation-settings.tsx';
import { usePreview } from './use-preview.ts';
import { VisitorPreview } from './visitor-preview.tsx';
import './share.css';

const FORMS = [
  { value: 'copy', text: 'Editable copy' },
  { value: 'view', text: 'View only' },
  { value: 'embed', text: 'Embed' },
] as const;

const ABOUT: Record<Form, string> = {
  copy: 'Whoever opens the link gets their own copy of the scene, from this camera.',
  view: 'The link opens the scene in the viewer, with its tour and without the tools.',
  embed: 'The code shows the scene in a web page of yours, view only.',
};

type Outcome =
  | { state: 'working' | 'withdrawn' }
  | { state: 'ready'; shared: MadeShare }
  | { state: 'failed'; error: unknown };

/** It lasts as long as the page, and is never stored. */
let uploadToken: string | undefined;

/** Nothing leaves the machine until Create link is pressed. */
export default function SharePanel(): ReactNode {
  const [form, setForm] = useState<Form>('copy');
  const hasHiddenParts = useScene(({ scene }) => scene.nodes.some(hasRemovedParts));
  const [wantsHidden, setWantsHidden] = useState(false);
  const [attempt, setAttempt] = useState(0);
  const [known] = useState<PreparedFiles>(() => new Map());
  const [life, setLife] = useState<Life>({});
  const [isVisiting, setVisiting] = useState(false);
  // By what the link holds, and how long it lasts. A view-only link serves the embed too.
  const [outcomes, setOutcomes] = useState<ReadonlyMap<string, Outcome>>(new Map());

  const audience = { viewOnly: form !== 'copy', includeHidden: form === 'copy' && wantsHidden };
  const preview = usePreview(audience, known, attempt);
  const contents = preview.state === 'ready' ? preview.contents : undefined;
  const lasting = audience.viewOnly ? lifeOptions(life) : {};
  const subject = JSON.stringify([contents?.fingerprint, lasting]);
  const outcome = contents && outcomes.get(subject);

  const create = (token = uploadToken): void => {
    uploadToken = token;
    // A link that is updated no longer shows what it was made for.
    const isOutdated = (each: Outcome): boolean => each.state === 'ready' && each.shared.link === lasting.update;
    const settle = (next: Outcome): void =>
      setOutcomes((before) => new Map([...before].filter(([, each]) => !isOutdated(each))).set(subject, next));
    settle({ state: 'working' });
    shareScene(workbench, { ...audience, ...lasting, token }, known).then(
      (shared) => settle({ state: 'ready', shared }),
      (error: unknown) => settle({ state: 'failed', error }),
    );
  };
  const markWithdrawn = ({ id }: Ticket): void => {
    const after = (each: Outcome): Outcome =>
      each.state === 'ready' && each.shared.ticket?.id === id ? { state: 'withdrawn' } : each;
    setLife({});
    setOutcomes((before) => new Map(Array.from(before, ([key, each]) => [key, after(each)])));
  };
  const save = (making: Promise<File>): void => void workbench.jobs.alertOnFailure(making.then(saveToDisk));
  const isEmpty = contents?.objects.length === 0;

  return (
    <>
      <Segmented label="Form" value={form} options={FORMS} onChange={setForm} />
      <p className="hint">{ABOUT[form]}</p>
      {form === 'copy' && (
        <label className="share-choice">
          <input type="checkbox" checked={wantsHidden} onChange={(event) => setWantsHidden(event.target.checked)} />
          Include hidden objects and deleted splats{hasHiddenParts && ', and hidden or deleted parts'}
        </label>
      )}
      {audience.viewOnly && <PresentationSettings />}
      {audience.viewOnly && <LinkLife life={life} onChange={setLife} />}
      {preview.state === 'working' && (
        <p className="share-contents hint" role="status">
          Working out what will be sent…
        </p>
      )}
      {preview.state === 'failed' && <Failure error={preview.error} onRetry={() => setAttempt(attempt + 1)} />}
      {contents && <Contents {...contents} />}

      {outcome?.state === 'withdrawn' && <p role="status">The link is withdrawn.</p>}
      {outcome?.state === 'failed' && <Failure error={outcome.error} onRetry={create} />}
      {outcome?.state === 'ready' && <LinkView shared={outcome.shared} form={form} title={contents!.title} />}
      {preview.state !== 'failed' && outcome?.state !== 'failed' && outcome?.state !== 'ready' && (
        <div className="share-row">
          {audience.viewOnly && (
            <Button icon={Eye} disabled={!contents || isEmpty} onClick={() => setVisiting(true)}>
              Preview
            </Button>
          )}
          <Button
            variant="primary"
            icon={Link2}
            wide
            disabled={!contents || isEmpty || outcome?.state === 'working'}
            onClick={() => create()}
          >
            {outcome?.state === 'working' ? 'Making the link…' : lasting.update ? 'Update link' : 'Create link'}
          </Button>
        </div>
      )}

      {isVisiting && <VisitorPreview onClose={() => setVisiting(false)} />}

      <section className="share-part share-files">
        <Button icon={Save} wide disabled={isEmpty} onClick={() => save(shareProject(workbench, audience, known))}>
          Project file
        </Button>
        <Button icon={FileArchive} wide disabled={isEmpty} onClick={() => save(saveStaticSite(workbench))}>
          Static site
        </Button>
        <p className="hint">An editable copy as one file, for any Tessera.</p>
        <p className="hint">A zip that shows the scene, view only, from any web host.</p>
      </section>
      <MadeLinks current={outcome?.state === 'ready' ? outcome.shared.ticket : undefined} onWithdrawn={markWithdrawn} />
    </>
  );
}
