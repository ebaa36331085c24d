import { messageOf } from '../formats/format-error.ts';
import { sessionStore } from '../scene/session-store.ts';
import { hashBlob } from '../storage/hash.ts';
import { isLinkFragment, isViewOnly, parseFragment } from '../storage/links/fragment.ts';
import { otherHosts } from '../storage/links/hosts.ts';
import { unpackFiles } from '../storage/links/packed-files.ts';
import { readLink } from '../storage/links/read-link.ts';
import { blobUrl } from '../storage/links/store-client.ts';
import type { Resolver } from '../storage/resolve.ts';
import { appUrl, linkFragment } from './address.ts';
import { openDocument } from './document.ts';
import { download, sideFileUrl } from './download.ts';
import { idle } from './idle.ts';
import { alertOnFailure, runJob } from './jobs.ts';

/** A file comes from its URL where it has one. If it has gone from there, or changed, the store may still have it. */
const fetchFile: Resolver = async ({ sha256, path, manifest }, options) => {
  const fromStore = (): Promise<Blob> => download(blobUrl(appUrl(), sha256), options);
  if (manifest.url === undefined) {
    return fromStore().catch((error: unknown) => {
      throw new Error(`${path}: the share store did not supply it (${messageOf(error)})`, { cause: error });
    });
  }
  try {
    const blob = await download(sideFileUrl(manifest.url, manifest.entry, path), options);
    if ((await hashBlob(blob)) === sha256) return blob;
    throw new Error(`it has changed on ${new URL(manifest.url).host} since the link was made (the SHA-256 differs)`);
  } catch (error) {
    return fromStore().catch(() => {
      throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
    });
  }
};

/** Opens the link in the page's address, and returns whether it did. A failure is shown as an alert. */
export async function openLink(): Promise<boolean> {
  const fragment = linkFragment();
  const open = async (): Promise<boolean> => {
    const target = parseFragment(fragment);
    const document = await runJob('Reading the link', ({ signal }) => readLink(target, appUrl(), signal));
    const carried = target.files && (await unpackFiles(target.files));
    // Another link was pasted while this one was on its way.
    if (linkFragment() !== fragment) return false;
    sessionStore.setState({ linkHosts: otherHosts(document, appUrl()) });
    await openDocument(document, async (file, options) => carried?.get(file.sha256) ?? fetchFile(file, options));
    return true;
  };
  return (await alertOnFailure(open())) ?? false;
}

/** A link pasted into a tab that already shows Tessera changes only the fragment, and loads no page. */
export function watchLinks(): void {
  window.addEventListener('hashchange', async ({ oldURL, newURL }) => {
    // The viewer is another page in all but its address. Idle means that the scene is saved.
    if (isViewOnly(linkFragment()) !== sessionStore.getState().viewOnly) return idle().then(() => location.reload());
    if (!isLinkFragment(location.hash) || (await openLink())) return;
    // The scene is still the old one, so the address is too; pasting the link once more then tries again.
    if (location.href === newURL) history.replaceState(null, '', oldURL);
  });
}
