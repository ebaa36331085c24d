import { expose } from 'comlink';
import { createSHA256 } from 'hash-wasm';

/** `crypto.subtle` needs the whole file in one buffer; this streams it. */
async function sha256(blob: Blob): Promise<string> {
  const hasher = await createSHA256();
  for await (const chunk of blob.stream()) hasher.update(chunk);
  return hasher.digest('hex');
}

export type HashWorker = typeof sha256;

expose(sha256);
