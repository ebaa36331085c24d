import { LinkError } from './errors.ts';
import { isLinkFragment, parseFragment } from './fragment.ts';
import { parsePublished, ticketOfPublished } from './publish-link.ts';
import { unpackLink } from './read-link.ts';
import { StoreClient } from './store-client.ts';
import { keyOf, type Ticket } from './ticket.ts';

const noRecord = (): LinkError => new LinkError('No share store has a record of this link, so it cannot be withdrawn.');

/** `secret` is the one that the link was made with. */
export async function withdrawTicket(ticket: Ticket, secret: string, storeUrl: string): Promise<void> {
  const store = await StoreClient.connect(storeUrl);
  if (!store) throw noRecord();
  await store.withdraw(ticket.id, await keyOf(secret, ticket.salt));
}

/** `appUrl` is where the link's store is reached, if not where the link points. Returns the link's ticket. */
export async function withdrawLink(link: string, secret: string, appUrl?: string): Promise<Ticket> {
  const published = parsePublished(link);
  if (published) {
    const ticket = await ticketOfPublished(link, appUrl);
    await withdrawTicket(ticket, secret, appUrl ?? published.storeUrl);
    return ticket;
  }
  if (!URL.canParse(link) || !isLinkFragment(new URL(link).hash)) throw new LinkError('This is not a link to a scene.');
  const storeUrl = appUrl ?? new URL('./', link).href;
  const { ticket } = await unpackLink(parseFragment(new URL(link).hash), storeUrl);
  if (!ticket) throw noRecord();
  await withdrawTicket(ticket, secret, storeUrl);
  return ticket;
}
