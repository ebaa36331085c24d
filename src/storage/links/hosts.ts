import type { SceneDocument } from '../../scene/document.ts';

/** The hosts besides the app's own that a document's files are loaded from. */
export function otherHosts({ assets }: SceneDocument, appUrl: string): string[] {
  const hosts = Object.values(assets).flatMap(({ url }) => (url === undefined ? [] : new URL(url).host));
  return [...new Set(hosts)].filter((host) => host !== new URL(appUrl).host).toSorted();
}
