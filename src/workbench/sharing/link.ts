import type { JobContext } from '../../geometry/work/control.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { titleOf } from '../../scene/presentation.ts';
import { sceneTitle } from '../../scene/title.ts';
import { HEAL_ADVICE } from '../../storage/assets.ts';
import { createLink, type SharedLink } from '../../storage/links/create-link.ts';
import { NoStoreError } from '../../storage/links/errors.ts';
import { viewOnlyLink } from '../../storage/links/fragment.ts';
import { otherHosts } from '../../storage/links/hosts.ts';
import { expiryTime, publishLink, ticketOfPublished } from '../../storage/links/publish-link.ts';
import { escapeHtml } from '../../storage/links/published-page.ts';
import { StoreClient, type StoreAccess } from '../../storage/links/store-client.ts';
import type { Ticket } from '../../storage/links/ticket.ts';
import { withdrawLink, withdrawTicket } from '../../storage/links/withdraw-link.ts';
import { forgetLink, makerSecret, rememberLink } from '../../storage/made-links.ts';
import { appUrl } from '../documents/address.ts';
import type { Workbench } from '../workbench.ts';
import { firstBytesOf } from './first-bytes.ts';
import type { LeftOut, PreparedFiles } from './packing.ts';
import { prepareCopy, type Audience, type Prepared } from './prepare.ts';
import { preparePublished } from './publish.ts';

export interface ShareOptions extends Audience {
  /** The upload token, for a store that needs one. It is not kept, and is not part of the link. */
  readonly token?: string;
  /** A view-only link that was made in this browser. It shows this scene from now on, and no new link is made. */
  readonly update?: string;
  /** When a view-only link closes. An update keeps the link's date, unless it is given one, or null for none. */
  readonly expiresAt?: Date | string | number | null;
}

/** What a link would hold. */
export interface SharePreview {
  readonly title: string;
  /** The names of the objects. */
  readonly objects: readonly string[];
  /** The size of the files that Tessera would send. Those that stay at their addresses are not counted. */
  readonly bytes: number;
  /** For a view-only link: how many of those a visitor waits for until the scene can be moved. */
  readonly firstBytes?: number;
  /** Other hosts that the link would load files from. */
  readonly hosts: readonly string[];
  readonly leftOut: readonly LeftOut[];
  /** The files that the scene lacks. No link can be made without them. */
  readonly missing: readonly string[];
  /** Equal for links that would hold the same, but for the camera and the time. */
  readonly fingerprint: string;
}

function previewOf({ document, blobs, leftOut, missing, objects }: Prepared, viewOnly?: boolean): SharePreview {
  const { camera: _camera, timeline: _timeline, published: _published, assets, ...content } = document;
  return {
    title: viewOnly ? titleOf(document) : sceneTitle(document),
    objects,
    bytes: [...blobs.values()].reduce((sum, { size }) => sum + size, 0),
    hosts: otherHosts(document, appUrl()),
    leftOut: [...leftOut],
    missing,
    fingerprint: JSON.stringify([!!viewOnly, content, viewOnly || assets]),
  };
}

/** The store to publish through. Without one, a view-only link holds its scene as an editable one does. */
async function publishingStore({ viewOnly }: Audience, access: StoreAccess): Promise<StoreClient | undefined> {
  const store = viewOnly ? await StoreClient.connect(appUrl(), access) : undefined;
  return store?.description.publishes ? store : undefined;
}

function prepare(
  workbench: Workbench,
  isPublished: boolean,
  options: Audience & { known?: PreparedFiles },
  context: JobContext,
): Promise<Prepared> {
  return isPublished && !options.includeHidden
    ? preparePublished(workbench, {}, context)
    : prepareCopy(workbench, options, context);
}

/** The copy that `previewShare` describes. A view-only one is as it is published. */
export interface PreviewedCopy extends SharePreview, Pick<Prepared, 'document' | 'blobs'> {}

/** Makes the files that a link would hold, as a job, and sends nothing. */
export function previewShare(
  workbench: Workbench,
  { viewOnly, includeHidden, signal }: Audience & { readonly signal?: AbortSignal } = {},
  known?: PreparedFiles,
): Promise<PreviewedCopy> {
  return workbench.jobs
    .run(
      'Preparing what is sent',
      (context) => prepare(workbench, !!viewOnly, { viewOnly, includeHidden, known }, context),
      { signal },
    )
    .then(async (copy) => ({
      ...previewOf(copy, viewOnly),
      ...(viewOnly && { firstBytes: await firstBytesOf(copy) }),
      document: copy.document,
      blobs: copy.blobs,
    }));
}

export interface MadeShare extends SharedLink {
  /** What the list of this browser's links knows it by. */
  readonly ticket?: Ticket;
}

/** Makes a link to the scene as it is seen now, as a job. Rejects with a `TokenError` when the store wants a token. */
export async function shareScene(
  workbench: Workbench,
  { token, viewOnly, includeHidden, update, expiresAt: date }: ShareOptions = {},
  known?: PreparedFiles,
): Promise<MadeShare> {
  const expiresAt = date === undefined || date === null ? date : expiryTime(date);
  const mustLast = update !== undefined || typeof expiresAt === 'number';
  if (mustLast && !viewOnly) throw new RangeError('Only a view-only link can be updated or given an expiry date.');
  return workbench.jobs.run('Sharing the scene', async (context) => {
    const [preparing, uploading] = splitJob(context, [1, 2]);
    const { signal } = context;
    const store = await publishingStore({ viewOnly }, { token, signal });
    if (mustLast && !store)
      throw new NoStoreError(`There is no share store at ${appUrl()} to keep a link that changes or expires.`);
    const updated = update === undefined ? undefined : await ticketOfPublished(update, appUrl(), signal);
    const { document, blobs, missing } = await prepare(
      workbench,
      !!store,
      { viewOnly, includeHidden, known },
      preparing,
    );
    if (missing.length > 0) throw new Error(`${missing[0]}: it is missing. ${HEAL_ADVICE}`);
    let ticket: Ticket | undefined;
    const title = store ? titleOf(document) : sceneTitle(document);
    const options = {
      ...uploading,
      appUrl: appUrl(),
      token,
      secret: makerSecret(),
      blobByHash: (sha256: string) => blobs.get(sha256),
      onHeld: (held: Ticket) => rememberLink({ ticket: (ticket = held), title }),
      onReleased: forgetLink,
    };
    if (store) {
      const shared = await publishLink(document, store, { ...options, update: updated, expiresAt });
      rememberLink({ ticket: shared.ticket, title, published: { link: shared.link, expiresAt: shared.expiresAt } });
      return shared;
    }
    const shared = await createLink(document, options);
    return { ...shared, link: viewOnly ? viewOnlyLink(shared.link) : shared.link, ticket };
  });
}

/** Closes a link that was made in this browser, and deletes from the store the files that no other link names. */
export function withdraw(
  workbench: Workbench,
  made: { readonly link: string } | { readonly ticket: Ticket },
): Promise<Ticket> {
  return workbench.jobs.run('Withdrawing the link', async () => {
    const secret = makerSecret() ?? '';
    const ticket = 'link' in made ? await withdrawLink(made.link, secret, appUrl()) : made.ticket;
    if ('ticket' in made) await withdrawTicket(ticket, secret, appUrl());
    forgetLink(ticket, 'link' in made ? made.link : undefined);
    return ticket;
  });
}

/** HTML that shows a view-only link's scene in another page. */
export function embedSnippet(link: string, title: string): string {
  return `<iframe src="${escapeHtml(link)}" title="${escapeHtml(title)}" width="800" height="450" style="border: 0; max-width: 100%" allow="fullscreen" loading="lazy"></iframe>`;
}
