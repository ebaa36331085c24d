import type { SceneDocument } from '../../scene/document.ts';
import { parseDocument } from '../../scene/parse.ts';
import { deflate, inflate } from './deflate.ts';
import { damagedLink } from './errors.ts';
import { ticketSchema, type Ticket } from './ticket.ts';

export interface Unpacked {
  readonly document: SceneDocument;
  readonly ticket: Ticket | undefined;
}

export function packDocument(document: SceneDocument, ticket?: Ticket): Promise<Uint8Array<ArrayBuffer>> {
  return deflate(new Blob([JSON.stringify({ ...document, ticket })]));
}

/** Inflates and validates untrusted bytes. */
export async function unpackDocument(packed: Uint8Array<ArrayBuffer>): Promise<Unpacked> {
  const text = new TextDecoder().decode(await inflate(packed));
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw damagedLink();
  }
  return { document: parseDocument(json), ticket: ticketSchema.safeParse((json as Unpacked).ticket).data };
}
