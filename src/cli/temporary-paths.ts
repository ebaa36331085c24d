import { rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { onExit } from 'signal-exit';

/** Returns a function that removes the file or folder. If the process ends first, as by Ctrl+C, it is removed then. */
export function temporary(path: string): () => Promise<void> {
  const whole = { recursive: true, force: true, maxRetries: 3 };
  const forget = onExit(() => rmSync(path, whole));
  return () => rm(path, whole).finally(forget);
}
