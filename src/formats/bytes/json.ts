import type { z } from 'zod';
import { messageOf, refuse } from '../format-error.ts';
import { formatBytes, MAX_JSON_BYTES } from '../limits.ts';
import { asPlainText, decodeText } from './encoding.ts';
import { readBytes } from './read.ts';

export async function readJson(blob: Blob): Promise<unknown> {
  if (blob.size > MAX_JSON_BYTES) {
    refuse(`it has ${formatBytes(blob.size)} of JSON, and the limit is ${formatBytes(MAX_JSON_BYTES)}`);
  }
  // Some writers pad with zero bytes, and DOS editors end a file with Ctrl-Z.
  const bytes = await readBytes(await asPlainText(blob));
  const text = decodeText(bytes.subarray(0, bytes.findLastIndex((byte) => byte > 0x20) + 1));
  try {
    return JSON.parse(text);
  } catch (error) {
    return refuse(`its JSON is damaged or cut off (${messageOf(error)})`);
  }
}

/** Refuses JSON of another shape, saying where it first differs. */
export function checkShape<T>(json: unknown, schema: z.ZodType<T>, what: string): T {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const place = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  const fault = message.replace(/^Invalid input: /, '');
  return refuse(`it is not ${what} (${place ? `${place.replace(/^\./, '')}: ` : ''}${fault})`);
}
