import { sceneTitle } from '../../scene/title.ts';
import { createLink, type SharedLink } from '../../storage/links/create-link.ts';
import { viewOnlyLink } from '../../storage/links/fragment.ts';
import { withdrawLink } from '../../storage/links/withdraw-link.ts';
import { forgetLink, makerSecret, rememberLink } from '../../storage/made-links.ts';
import { appUrl } from './address.ts';
import { currentSnapshot } from './document.ts';
import { runJob } from '../jobs.ts';

export interface ShareOptions {
  /** For a store that refuses uploads without one. It is not kept, and is not part of the link. */
  readonly token?: string;
  /** The link shows the scene without the tools that edit it. */
  readonly viewOnly?: boolean;
}

/** Makes a link to the scene as it is now, as a job. Rejects with a `TokenError` when the store wants a token. */
export function shareScene({ token, viewOnly }: ShareOptions = {}): Promise<SharedLink> {
  return runJob('Sharing the scene', async (context) => {
    const { document, blobs } = await currentSnapshot();
    const blobByHash = (sha256: string): Blob | undefined => blobs.get(sha256);
    const shared = await createLink(document, {
      ...context,
      appUrl: appUrl(),
      token,
      secret: makerSecret(),
      blobByHash,
    });
    if (shared.withdrawable) rememberLink({ link: shared.link, title: sceneTitle(document), madeAt: Date.now() });
    return viewOnly ? { ...shared, link: viewOnlyLink(shared.link) } : shared;
  });
}

/** Closes a link that was made in this browser, and deletes from the store the files that no other link names. */
export function withdraw(link: string): Promise<void> {
  return runJob('Withdrawing the link', async () => {
    await withdrawLink(link, makerSecret() ?? '', appUrl());
    forgetLink(link);
  });
}

const escapeAttribute = (text: string): string => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** HTML that shows a link's scene in another page. */
export function embedSnippet(link: string, title: string): string {
  const source = escapeAttribute(viewOnlyLink(link));
  return `<iframe src="${source}" title="${escapeAttribute(title)}" width="800" height="500" style="border: 0" allow="fullscreen" loading="lazy"></iframe>`;
}
