import { sessionStore } from '../../scene/session-store.ts';
import { isLinkFragment, isViewOnly, parseFragment } from '../../storage/links/fragment.ts';
import { otherHosts } from '../../storage/links/hosts.ts';
import { unpackFiles } from '../../storage/links/packed-files.ts';
import { readLink } from '../../storage/links/read-link.ts';
import { appUrl, linkFragment } from './address.ts';
import { setCamera } from '../view/camera.ts';
import { openDocument } from './document.ts';
import { fetchFile } from './fetch-file.ts';
import { idle } from '../idle.ts';
import { alertOnFailure, runJob } from '../jobs.ts';

const MAX_WIDENED_DEGREES = 100;

/** The field of view is the vertical one, so a phone held upright would cut off the sides of what the sender saw. */
function widenForUprightScreen(): void {
  const { fieldOfViewDegrees } = sessionStore.getState().camera;
  const slope = Math.tan((fieldOfViewDegrees * Math.PI) / 360) * (innerHeight / innerWidth);
  const widened = Math.min((Math.atan(slope) * 360) / Math.PI, MAX_WIDENED_DEGREES);
  if (widened > fieldOfViewDegrees) setCamera({ fieldOfViewDegrees: widened });
}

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
    if (sessionStore.getState().viewOnly) widenForUprightScreen();
    return true;
  };
  return (await alertOnFailure(open())) ?? false;
}

/** A link pasted into a tab that already shows Tessera changes only the fragment, and loads no page. */
export function watchLinks(): void {
  const hasPanels = document.getElementById('root') !== null;
  window.addEventListener('hashchange', async ({ oldURL, newURL }) => {
    // The viewer is another page in all but its address. Idle means that the scene is saved.
    if (hasPanels && isViewOnly(linkFragment()) !== sessionStore.getState().viewOnly)
      return idle().then(() => location.reload());
    if (!isLinkFragment(location.hash) || (await openLink())) return;
    // The scene is still the old one, so the address is too; pasting the link once more then tries again.
    if (location.href === newURL) history.replaceState(null, '', oldURL);
  });
}
