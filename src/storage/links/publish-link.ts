/** Links to published scenes. The store keeps what such a link shows, so its maker can change that. */
import { z } from 'zod';
import type { SceneDocument } from '../../scene/document.ts';
import { titleOf } from '../../scene/presentation.ts';
import { sha256Of } from '../sha256.ts';
import { aboutLink, checkSizes, upload, uploadsOf, type LinkOptions, type SharedLink } from './create-link.ts';
import { LinkError } from './errors.ts';
import { SCENE_FILE } from './published-page.ts';
import type { StoreClient } from './store-client.ts';
import { keyOf, newSecret, newTicket, ticketSchema, type Ticket } from './ticket.ts';

export interface PublishOptions extends Omit<LinkOptions, 'needsStore'> {
  /** The link that is to show this scene from now on. By default a new one is made. */
  readonly update?: Ticket;
  /** When the link closes, in milliseconds since 1970. An update keeps the link's date, unless it is given one or null. */
  readonly expiresAt?: number | null;
}

export interface PublishedLink extends SharedLink {
  readonly ticket: Ticket;
}

export const publishedAddress = (appUrl: string, id: string): string => `${appUrl}scenes/${id}/`;

/** The store's address and the link's id. Returns undefined for any other address. */
export function parsePublished(link: string): { storeUrl: string; id: string } | undefined {
  const [, storeUrl, id] = /^(https?:\/\/[^?#]*\/)scenes\/([0-9a-f]{32})\/?(?:[?#].*)?$/.exec(link.trim()) ?? [];
  return id ? { storeUrl, id } : undefined;
}

/** A published scene carries its link's ticket. `appUrl` is where its store is reached, if not where the link points. */
export async function ticketOfPublished(link: string, appUrl?: string, signal?: AbortSignal): Promise<Ticket> {
  const { storeUrl, id } = parsePublished(link) ?? {};
  if (!storeUrl || !id)
    throw new LinkError('This is not a view-only link from a share store, so it cannot be changed.');
  const response = await fetch(publishedAddress(appUrl ?? storeUrl, id) + SCENE_FILE, { signal }).catch(() => {
    signal?.throwIfAborted();
    throw new LinkError(`The server at ${appUrl ?? storeUrl} cannot be reached.`);
  });
  if (response.status === 410) throw new LinkError((await response.text()).trim().slice(0, 200));
  const ticket = z.object({ ticket: ticketSchema }).safeParse(await response.json().catch(() => undefined))
    .data?.ticket;
  if (ticket?.id !== id) throw new LinkError(`The share store at ${appUrl ?? storeUrl} has no such link.`);
  return ticket;
}

/** A date as `expiresAt` takes it. Throws unless it lies ahead. */
export function expiryTime(date: Date | string | number): number {
  const ms = new Date(date).getTime();
  if (ms > Date.now()) return ms;
  throw new RangeError(
    `The expiry date ${Number.isNaN(ms) ? 'must be a date' : 'has passed already'}: ${String(date)}`,
  );
}

/** The hash of a published document's poster. */
export function posterOf({ published, assets }: SceneDocument): string | undefined {
  const manifest = published?.poster && assets[published.poster.asset];
  return manifest?.files[manifest.entry];
}

/** Uploads what the store lacks, and then has the link show it. Until then, and after a failure, an update changes nothing. */
export async function publishLink(
  document: SceneDocument,
  store: StoreClient,
  options: PublishOptions,
): Promise<PublishedLink> {
  const { update, expiresAt, secret = newSecret() } = options;
  const ticket = update ?? (await newTicket(secret));
  const [key, uploads] = [await keyOf(secret, ticket.salt), uploadsOf(document, options)];
  const json = JSON.stringify({ ...document, ticket });
  const scene = {
    document: await sha256Of(json),
    poster: posterOf(document),
    files: [...uploads.keys()],
    title: titleOf(document),
    description: document.presentation?.description,
    expiresAt,
  };
  uploads.set(scene.document, { name: 'the scene document', blob: new Blob([json]) });
  checkSizes(uploads, store);
  const missing = await store.hold(ticket.id, key, [...uploads.keys()]);
  if (!missing) throw new LinkError('This link has expired or was withdrawn, so it cannot be changed. Make a new one.');
  if (!update) options.onHeld?.(ticket);
  try {
    const wanted = [...uploads].filter(([sha256]) => missing.has(sha256));
    const uploadedBytes = await upload(store, wanted, ticket.id, options);
    options.signal?.throwIfAborted();
    const expiry = await store.publish(ticket.id, key, scene);
    const base = store.description.publicUrl ?? options.appUrl;
    const link = publishedAddress(base, ticket.id);
    return { ...aboutLink(document, base), link, uploadedBytes, withdrawable: !!options.secret, ticket, ...expiry };
  } catch (error) {
    // If the store cannot be reached for this either, it releases the unfinished files by itself later.
    const undoing = update
      ? store.dropUpdate(ticket.id, key)
      : store.withdraw(ticket.id, key).then(() => options.onReleased?.(ticket));
    await undoing.catch(() => undefined);
    throw error;
  }
}
