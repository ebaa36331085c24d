import type { z } from 'zod';
import { DOCUMENT_VERSION, documentSchema, type SceneDocument } from './document.ts';

/** A document, or an edit to one, that breaks the schema. */
export class DocumentError extends Error {
  override name = 'DocumentError';
}

/** A document that a later Tessera wrote. Whoever holds it must leave it as it is. */
export class NewerVersionError extends DocumentError {
  override name = 'NewerVersionError';
}

/** Turns a document of one version into one of the next. */
export type Migration = (older: object) => object;

/** By the version that each reads. */
const MIGRATIONS: Readonly<Record<number, Migration>> = {
  // All that versions 2 and 3 add may be left out.
  1: (older) => older,
  2: (older) => older,
};

/** `value` as the schema reads it, or a `DocumentError` that begins with `what` and names the first fault. */
export function checked<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0];
  throw new DocumentError(`${what}: ${path.length > 0 ? `${path.join('.').slice(0, 200)}: ` : ''}${message}`);
}

/** Validates untrusted JSON data, and brings it up to the current version. */
export function parseDocument(json: unknown, migrations = MIGRATIONS): SceneDocument {
  if (typeof json !== 'object' || json === null || !('version' in json) || !Number.isSafeInteger(json.version)) {
    throw new DocumentError('This is not a Tessera scene: it has no version.');
  }
  const written = json.version as number;
  if (written > DOCUMENT_VERSION) {
    throw new NewerVersionError(
      `This scene was saved by a newer Tessera (format ${written}; this one reads up to ${DOCUMENT_VERSION}). Update Tessera to open it.`,
    );
  }
  let current: object = json;
  for (let version = written; version < DOCUMENT_VERSION; version++) {
    if (!(version in migrations))
      throw new DocumentError(`This is not a Tessera scene: there is no format ${version}.`);
    current = { ...migrations[version](current), version: version + 1 };
  }
  return checked(documentSchema, current, 'The scene is damaged');
}
