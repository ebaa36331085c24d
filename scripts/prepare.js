// The one script that npm runs when it installs Tessera from git, and it runs it twice. It also runs it after `npm ci`,
// whose callers build for themselves.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, ROOT } from './run.js';

/** The last file that a build writes. */
const isBuilt = existsSync(join(ROOT, 'dist/app/service-worker.js'));
if (!isBuilt && process.env.npm_command !== 'ci') build();
