import { z } from 'zod';
import { newSecret } from './links/ticket.ts';

const SECRET_KEY = 'tessera.link-secret/1';
const LINKS_KEY = 'tessera.links/1';

/** Older ones leave the list, and can still be withdrawn by their address. */
const LISTED_LINKS = 200;

const madeLinksSchema = z.array(z.object({ link: z.string(), title: z.string(), madeAt: z.number() }).readonly());

export type MadeLink = z.infer<typeof madeLinksSchema>[number];

/** What proves that a link was made in this browser. Nothing where site data is blocked. */
export function makerSecret(): string | undefined {
  try {
    if (!localStorage.getItem(SECRET_KEY)) localStorage.setItem(SECRET_KEY, newSecret());
    return localStorage.getItem(SECRET_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The links that were made in this browser and can be withdrawn, the latest first. */
export function madeLinks(): MadeLink[] {
  try {
    return madeLinksSchema.parse(JSON.parse(localStorage.getItem(LINKS_KEY) ?? '[]'));
  } catch {
    return [];
  }
}

function keep(links: readonly MadeLink[]): void {
  try {
    localStorage.setItem(LINKS_KEY, JSON.stringify(links.slice(0, LISTED_LINKS)));
  } catch {
    // The list is a convenience: the link and the secret are enough to withdraw it.
  }
}

export const rememberLink = (made: MadeLink): void =>
  keep([made, ...madeLinks().filter(({ link }) => link !== made.link)]);

/** Also by its view-only form, which begins with it. */
export const forgetLink = (address: string): void => keep(madeLinks().filter(({ link }) => !address.startsWith(link)));
