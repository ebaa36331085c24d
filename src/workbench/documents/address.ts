import { sessionStore } from '../../scene/session-store.ts';
import { isLinkFragment } from '../../storage/links/fragment.ts';

/** A static site that Tessera packed names its scene in a meta element of this name. */
export const SITE_SCENE = 'tessera-scene';

/** The folder that the page is served from, where its store lies too. */
export const appUrl = (): string => new URL('./', location.href).href;

/** The link that the page was opened with, or else its site's own. Empty without either. */
export function linkFragment(): string {
  if (isLinkFragment(location.hash)) return location.hash;
  return document.querySelector<HTMLMetaElement>(`meta[name=${SITE_SCENE}]`)?.content ?? '';
}

/** For when another scene has taken the place of the one that the address opened. */
export function forgetAddress(): void {
  const address = new URL(location.href);
  address.searchParams.delete('load');
  address.hash = '';
  history.replaceState(history.state, '', address);
  sessionStore.setState({ linkHosts: [] });
}
