import { LinkError } from './errors.ts';
import { isLinkFragment, parseFragment } from './fragment.ts';
import { unpackLink } from './read-link.ts';
import { StoreClient } from './store-client.ts';
import { keyOf } from './ticket.ts';

/** `secret` is the one that the link was made with. `appUrl` is where its store is reached, if not where it points. */
export async function withdrawLink(link: string, secret: string, appUrl?: string): Promise<void> {
  if (!URL.canParse(link) || !isLinkFragment(new URL(link).hash)) throw new LinkError('This is not a link to a scene.');
  const storeUrl = appUrl ?? new URL('./', link).href;
  const { ticket } = await unpackLink(parseFragment(new URL(link).hash), storeUrl);
  const store = ticket && (await StoreClient.connect(storeUrl));
  if (!ticket || !store) throw new LinkError('No share store has a record of this link, so it cannot be withdrawn.');
  await store.withdraw(ticket.id, await keyOf(secret, ticket.salt));
}
