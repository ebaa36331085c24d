import { z } from 'zod';
import { sha256Of, toHex } from '../sha256.ts';

/*
 * Whoever makes links has one secret. A link's key follows from that secret and the link's salt, and its id from the key,
 * so the link itself and the secret are all it takes to withdraw it.
 */

export const ticketSchema = z.object({ id: z.string().regex(/^[0-9a-f]{32}$/), salt: z.string().max(64) }).readonly();

/** What a link that can be withdrawn carries beside its document. */
export type Ticket = z.infer<typeof ticketSchema>;

export const newSecret = (): string => toHex(crypto.getRandomValues(new Uint8Array(32)));

export const keyOf = (secret: string, salt: string): Promise<string> => sha256Of(`key ${salt} ${secret}`);

/** The same scene gives the same ticket, so sharing it twice makes one link. After a withdrawal, try the next `edition`. */
export async function ticketFor(secret: string, document: object, edition: number): Promise<Ticket> {
  const salt = (await sha256Of(`salt ${edition} ${JSON.stringify(document)} ${secret}`)).slice(0, 16);
  return { id: (await sha256Of(await keyOf(secret, salt))).slice(0, 32), salt };
}

/** For a link whose scene may change, and which so cannot follow from one. */
export const newTicket = (secret: string): Promise<Ticket> => ticketFor(secret, { chance: newSecret() }, 0);
