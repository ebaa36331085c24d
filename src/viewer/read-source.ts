import { messageOf } from '../formats/format-error.ts';
import { filesFrom } from '../runtime/downloads/fetch-file.ts';
import type { SceneDocument } from '../scene/document.ts';
import { parseDocument } from '../scene/parse.ts';
import { isLinkFragment, parseFragment } from '../storage/links/fragment.ts';
import { otherHosts } from '../storage/links/hosts.ts';
import { unpackFiles } from '../storage/links/packed-files.ts';
import { readLink } from '../storage/links/read-link.ts';
import type { Resolver } from '../storage/resolve.ts';

export interface Source {
  readonly document: SceneDocument;
  /** Its answers are not yet checked against their hashes. */
  readonly resolver: Resolver;
  /** Those besides its own that it loads files from. */
  readonly hosts: readonly string[];
}

const MAX_REASON_LENGTH = 300;

async function fetchDocument(address: URL, signal: AbortSignal): Promise<SceneDocument> {
  const name = address.pathname.split('/').at(-1) || address.host;
  const response = await fetch(address, { signal }).catch((error: unknown) => {
    throw new Error(`${name} could not be fetched from ${address.host} (${messageOf(error)}).`);
  });
  // The store says in words that a link was withdrawn, or has expired.
  if (response.status === 410) throw new Error((await response.text()).slice(0, MAX_REASON_LENGTH));
  if (!response.ok) throw new Error(`${name}: ${address.host} answered ${response.status}.`);
  const json: unknown = await response.json().catch(() => {
    throw new Error(`${name} is not a published scene. Make one with Share, or with “tessera publish”.`);
  });
  return parseDocument(json);
}

/** `src` is a link that Share made, or the address of a published document or of its folder. `blobs` are files at hand, by their hash. */
export async function readSource(
  src: string,
  blobs: ReadonlyMap<string, Blob> | undefined,
  signal: AbortSignal,
): Promise<Source> {
  const address = new URL(src, document.baseURI);
  const folder = new URL('./', address.protocol.startsWith('http') ? address : document.baseURI).href;
  const link = isLinkFragment(address.hash) ? parseFragment(address.hash) : undefined;
  const read = await (link
    ? readLink(link, folder, signal)
    : fetchDocument(address.pathname.endsWith('/') ? new URL('scene.json', address) : address, signal));
  const carried = link?.files && (await unpackFiles(link.files));
  const fetchFile = filesFrom(folder);
  return {
    document: read,
    resolver: async (file, options) => blobs?.get(file.sha256) ?? carried?.get(file.sha256) ?? fetchFile(file, options),
    hosts: otherHosts(read, folder),
  };
}
