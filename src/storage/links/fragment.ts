import { damagedLink } from './errors.ts';

/** What a link's fragment holds: the packed document, or the hash under which the store keeps it. */
export type LinkTarget = ({ readonly packed: Uint8Array<ArrayBuffer> } | { readonly sha256: string }) & {
  /** Packed files that travel in the link itself. */
  readonly files?: Uint8Array<ArrayBuffer>;
};

export function toBase64Url(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  return btoa(binary).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  try {
    return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (letter) => letter.charCodeAt(0));
  } catch {
    throw damagedLink();
  }
}

/** With its "#". Browsers never send a fragment to the server. */
export function formatFragment(target: LinkTarget): string {
  const scene = 'packed' in target ? `#scene=${toBase64Url(target.packed)}` : `#stored=${target.sha256}`;
  return target.files ? `${scene}&files=${toBase64Url(target.files)}` : scene;
}

/** The same link or fragment, shown without the tools that edit. */
export const viewOnlyLink = (link: string): string => `${link}&view`;

export const isViewOnly = (fragment: string): boolean => isLinkFragment(fragment) && parametersOf(fragment).has('view');

function parametersOf(fragment: string): URLSearchParams {
  // A link is often copied with the end of the sentence that it stood in.
  return new URLSearchParams(fragment.replace(/^#/, '').replace(/[.,;:!?)]{1,4}$/, ''));
}

/** Whether it is meant as a link, sound or not. */
export function isLinkFragment(fragment: string): boolean {
  return ['scene', 'stored'].some((name) => parametersOf(fragment).has(name));
}

/** Parameters that this version does not know are ignored. */
export function parseFragment(fragment: string): LinkTarget {
  const parameters = parametersOf(fragment);
  const [scene, carried] = [parameters.get('scene'), parameters.get('files')];
  const files = carried === null ? undefined : fromBase64Url(carried);
  if (scene !== null) return { packed: fromBase64Url(scene), files };
  const sha256 = parameters.get('stored') ?? '';
  if (!/^[0-9a-f]{64}$/.test(sha256)) throw damagedLink();
  return { sha256, files };
}
