import { blobByHash } from '../storage/assets.ts';
import { createLink, type SharedLink } from '../storage/links/create-link.ts';
import { currentDocument } from './document.ts';
import { runJob } from './jobs.ts';

export interface ShareOptions {
  /** For a store that refuses uploads without one. It is not kept, and is not part of the link. */
  readonly token?: string;
}

/** The folder that the page is served from, where its store lies too. */
export const appUrl = (): string => new URL('./', location.href).href;

/** Makes a link to the scene as it is now, as a job. Rejects with a `TokenError` when the store wants a token. */
export function shareScene({ token }: ShareOptions = {}): Promise<SharedLink> {
  return runJob('Sharing the scene', async (context) =>
    createLink(await currentDocument(), { ...context, appUrl: appUrl(), token, blobByHash }),
  );
}
