import { isLinkFragment, isViewOnly, parseFragment } from '../../storage/links/fragment.ts';
import { otherHosts } from '../../storage/links/hosts.ts';
import { unpackFiles } from '../../storage/links/packed-files.ts';
import { readLink } from '../../storage/links/read-link.ts';
import type { Workbench } from '../workbench.ts';
import { appUrl, linkFragment } from './address.ts';
import { openDocument } from './document.ts';
import { filesFrom } from '../../runtime/downloads/fetch-file.ts';

/** Opens the link in the page's address, and returns whether it did. A failure is shown as an alert. */
export async function openLink(workbench: Workbench): Promise<boolean> {
  const fragment = linkFragment();
  const open = async (): Promise<boolean> => {
    const target = parseFragment(fragment);
    const document = await workbench.jobs.run('Reading the link', ({ signal }) => readLink(target, appUrl(), signal));
    const carried = target.files && (await unpackFiles(target.files));
    // Another link was pasted while this one was on its way.
    if (linkFragment() !== fragment) return false;
    workbench.session.setState({ linkHosts: otherHosts(document, appUrl()) });
    await openDocument(
      workbench,
      document,
      async (file, options) => carried?.get(file.sha256) ?? filesFrom(appUrl())(file, options),
    );
    return true;
  };
  return (await workbench.jobs.alertOnFailure(open())) ?? false;
}

/** A link pasted into a tab that already shows Tessera changes only the fragment, and loads no page. */
export function watchLinks(workbench: Workbench): void {
  const hasPanels = document.getElementById('root') !== null;
  window.addEventListener('hashchange', async ({ oldURL, newURL }) => {
    // The viewer is another page in all but its address. Idle means that the scene is saved.
    if (hasPanels && isViewOnly(location.hash)) return workbench.jobs.idle().then(() => location.reload());
    if (!isLinkFragment(location.hash) || (await openLink(workbench))) return;
    // The scene is still the old one, so the address is too; pasting the link once more then tries again.
    if (location.href === newURL) history.replaceState(null, '', oldURL);
  });
}
