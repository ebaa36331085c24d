import { isLinkFragment } from '../../storage/links/fragment.ts';
import type { Workbench } from '../workbench.ts';

/** A static site that Tessera packed names its scene in a meta element of this name. */
export const SITE_SCENE = 'tessera-scene';

/** The folder that the page is served from, where its store lies too. */
export const appUrl = (): string => new URL('./', location.href).href;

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

/** The link that the page was opened with, or else its site's own. Empty without either. */
export function linkFragment(): string {
  if (isLinkFragment(location.hash)) return location.hash;
  return document.querySelector<HTMLMetaElement>(`meta[name=${SITE_SCENE}]`)?.content ?? '';
}

/** For when another scene has taken the place of the one that the address opened. */
export function forgetAddress(workbench: Workbench): void {
  const address = new URL(location.href);
  address.searchParams.delete('load');
  address.hash = '';
  history.replaceState(history.state, '', address);
  workbench.session.setState({ linkHosts: [] });
}
