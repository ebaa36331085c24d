import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The built app. Every chunk of the bundled command line lies in dist/cli, beside it. */
export function appFolder(): string {
  const folder = join(dirname(fileURLToPath(import.meta.url)), '..', 'app');
  if (!existsSync(join(folder, 'index.html'))) throw new Error(`${folder}: the app is not built; run "npm run build"`);
  return folder;
}
