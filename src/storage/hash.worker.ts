import { expose } from 'comlink';
import { createCRC32, createSHA256 } from 'hash-wasm';

const HASHERS = { sha256: createSHA256, crc32: createCRC32 };

/** In hexadecimal. `crypto.subtle` needs the whole file in one buffer; this streams it. */
async function digest(blob: Blob, kind: keyof typeof HASHERS): Promise<string> {
  const hasher = await HASHERS[kind]();
  for await (const chunk of blob.stream()) hasher.update(chunk);
  return hasher.digest('hex');
}

export type HashWorker = typeof digest;

expose(digest);
