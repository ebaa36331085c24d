import { z } from 'zod';

/*
 * Whoever makes links has one secret. A link's key follows from that secret and the link's salt, and its id from the key,
 * so the link itself and the secret are all it takes to withdraw it.
 */

export const ticketSchema = z.object({ id: z.string().regex(/^[0-9a-f]{32}$/), salt: z.string().max(64) }).readonly();

/** What a link that can be withdrawn carries beside its document. */
export type Ticket = z.infer<typeof ticketSchema>;

const toHex = (bytes: Uint8Array): string => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/** For what is small enough to hash in one piece, which Node and browsers do alike. */
export async function sha256Of(content: string | BufferSource): Promise<string> {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return toHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)));
}

export const newSecret = (): string => toHex(crypto.getRandomValues(new Uint8Array(32)));

export const keyOf = (secret: string, salt: string): Promise<string> => sha256Of(`key ${salt} ${secret}`);

/** The same scene gives the same ticket, so sharing it twice makes one link. After a withdrawal, try the next `edition`. */
export async function ticketFor(secret: string, document: object, edition: number): Promise<Ticket> {
  const salt = (await sha256Of(`salt ${edition} ${JSON.stringify(document)} ${secret}`)).slice(0, 16);
  return { id: (await sha256Of(await keyOf(secret, salt))).slice(0, 32), salt };
}
