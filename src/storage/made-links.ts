import { z } from 'zod';
import { newSecret, ticketSchema, type Ticket } from './links/ticket.ts';

const SECRET_KEY = 'tessera.link-secret/1';
/** One key for each link, so that two tabs never write over each other's. A link takes some 150 bytes. */
const LINK_KEY = 'tessera.link/2/';
/** Version 1 is one list of whole addresses. They stay there until they are withdrawn. */
const LIST_KEY = 'tessera.links/1';

const about = { title: z.string(), madeAt: z.number() };
/** Of a link whose scene can be replaced. */
const published = z.object({ link: z.string(), expiresAt: z.number().optional() }).readonly();
const byTicket = z.object({ ...about, ticket: ticketSchema, published: published.optional() }).readonly();
const byAddress = z.object({ ...about, link: z.string() }).readonly();

export type MadeLink = z.infer<typeof byTicket> | z.infer<typeof byAddress>;

/** Where site data is blocked, even looking at `localStorage` throws. */
function withStorage<Result>(work: (storage: Storage) => Result): Result | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}

const stored = <Value>(key: string, schema: z.ZodType<Value>): Value | undefined =>
  withStorage((storage) => schema.parse(JSON.parse(storage.getItem(key) ?? '')));

/** What proves that a link was made in this browser. Undefined where site data is blocked. */
export const makerSecret = (): string | undefined =>
  withStorage((storage) => {
    if (!storage.getItem(SECRET_KEY)) storage.setItem(SECRET_KEY, newSecret());
    return storage.getItem(SECRET_KEY) ?? undefined;
  });

const listed = (): z.infer<typeof byAddress>[] => stored(LIST_KEY, z.array(byAddress)) ?? [];

/** Every link that was made in this browser and can be withdrawn, the latest first. */
export function madeLinks(): MadeLink[] {
  const keys = withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(LINK_KEY))) ?? [];
  const open = keys
    .flatMap((key) => stored(key, byTicket) ?? [])
    .filter((made) => (made.published?.expiresAt ?? Infinity) > Date.now());
  return [...open, ...listed()].sort((a, b) => b.madeAt - a.madeAt);
}

export function rememberLink(made: Omit<z.infer<typeof byTicket>, 'madeAt'>): void {
  withStorage((storage) => storage.setItem(LINK_KEY + made.ticket.id, JSON.stringify({ ...made, madeAt: Date.now() })));
}

/** `address` is the link's, if it is known. Its view-only form will do, since that begins with it. */
export function forgetLink({ id }: Ticket, address = ''): void {
  const others = listed().filter(({ link }) => !address.startsWith(link));
  withStorage((storage) => {
    storage.removeItem(LINK_KEY + id);
    if (others.length < listed().length) storage.setItem(LIST_KEY, JSON.stringify(others));
  });
}
