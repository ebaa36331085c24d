import { isLinkFragment } from '../../storage/links/fragment.ts';
import type { Workbench } from '../workbench.ts';

/** The folder that the app is served from, where its store lies too. A published link's page lies two below that. */
export const appUrl = (): string => new URL('./', location.href).href.replace(/scenes\/[0-9a-f]{32}\/$/, '');

/** Names the build that this tab runs. Undefined on the development server. */
export const buildId = (): string | undefined =>
  document.querySelector<HTMLMetaElement>('meta[name=tessera-build]')?.content;

/** The address of one of the app's files. The service worker answers it from this tab's build, whatever the host has now. */
export function appFileUrl(path: string): URL {
  const [address, build] = [new URL(path, appUrl()), buildId()];
  // The names under assets/ hold a hash, and belong to their build anyway.
  if (build && !path.startsWith('assets/')) address.searchParams.set('build', build);
  return address;
}

/** The link that the page was opened with. Empty without one. */
export const linkFragment = (): string => (isLinkFragment(location.hash) ? location.hash : '');

/** For when another scene has taken the place of the one that the address opened. */
export function forgetAddress(workbench: Workbench): void {
  const address = new URL(location.href);
  address.searchParams.delete('load');
  address.hash = '';
  history.replaceState(history.state, '', address);
  workbench.session.setState({ linkHosts: [] });
}
