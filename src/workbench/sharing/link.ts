import { splitJob } from '../../runtime/jobs.ts';
import { sceneTitle } from '../../scene/title.ts';
import { HEAL_ADVICE } from '../../storage/assets.ts';
import { createLink, type SharedLink } from '../../storage/links/create-link.ts';
import { viewOnlyLink } from '../../storage/links/fragment.ts';
import { otherHosts } from '../../storage/links/hosts.ts';
import type { Ticket } from '../../storage/links/ticket.ts';
import { withdrawLink, withdrawTicket } from '../../storage/links/withdraw-link.ts';
import { forgetLink, makerSecret, rememberLink } from '../../storage/made-links.ts';
import { appUrl } from '../documents/address.ts';
import type { Workbench } from '../workbench.ts';
import { prepareCopy, type Audience, type LeftOut, type Prepared, type PreparedFiles } from './prepare.ts';

export interface ShareOptions extends Audience {
  /** For a store that refuses uploads without one. It is not kept, and is not part of the link. */
  readonly token?: string;
}

/** What a link would hold. */
export interface SharePreview {
  readonly title: string;
  /** The names of the objects. */
  readonly objects: readonly string[];
  /** Of the files that Tessera would send. Those that stay at their addresses are not counted. */
  readonly bytes: number;
  /** Other hosts that the link would load files from. */
  readonly hosts: readonly string[];
  readonly leftOut: readonly LeftOut[];
  /** The files that the scene lacks. No link can be made without them. */
  readonly missing: readonly string[];
  /** Equal for links that would hold the same, but for the camera and the time. */
  readonly fingerprint: string;
}

function previewOf({ document, blobs, leftOut, missing }: Prepared): SharePreview {
  const { camera: _camera, timeline: _timeline, ...content } = document;
  return {
    title: sceneTitle(document),
    objects: document.nodes.map(({ name }) => name),
    bytes: [...blobs.values()].reduce((sum, { size }) => sum + size, 0),
    hosts: otherHosts(document, appUrl()),
    leftOut: [...leftOut],
    missing,
    fingerprint: JSON.stringify(content),
  };
}

/** Makes the files that a link would hold, as a job, and sends nothing. */
export function previewShare(
  workbench: Workbench,
  { viewOnly, includeHidden, signal }: Audience & { readonly signal?: AbortSignal } = {},
  known?: PreparedFiles,
): Promise<SharePreview> {
  const options = { viewOnly, includeHidden, known };
  return workbench.jobs
    .run('Preparing what is sent', (context) => prepareCopy(workbench, options, context), { signal })
    .then(previewOf);
}

export interface MadeShare extends SharedLink {
  /** What the list of this browser's links knows it by. */
  readonly ticket?: Ticket;
}

/** Makes a link to the scene as it is seen now, as a job. Rejects with a `TokenError` when the store wants a token. */
export function shareScene(
  workbench: Workbench,
  { token, viewOnly, includeHidden }: ShareOptions = {},
  known?: PreparedFiles,
): Promise<MadeShare> {
  return workbench.jobs.run('Sharing the scene', async (context) => {
    const [preparing, uploading] = splitJob(context, [1, 2]);
    const { document, blobs, missing } = await prepareCopy(workbench, { viewOnly, includeHidden, known }, preparing);
    if (missing.length > 0) throw new Error(`${missing[0]}: it is missing. ${HEAL_ADVICE}`);
    let ticket: Ticket | undefined;
    const shared = await createLink(document, {
      ...uploading,
      appUrl: appUrl(),
      token,
      secret: makerSecret(),
      blobByHash: (sha256) => blobs.get(sha256),
      onHeld: (held) => rememberLink((ticket = held), sceneTitle(document)),
      onReleased: forgetLink,
    });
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

const escapeAttribute = (text: string): string => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** HTML that shows a view-only link's scene in another page. */
export function embedSnippet(link: string, title: string): string {
  return `<iframe src="${escapeAttribute(link)}" title="${escapeAttribute(title)}" width="800" height="500" style="border: 0" allow="fullscreen" loading="lazy"></iframe>`;
}
