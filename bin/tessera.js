#!/usr/bin/env node
import { existsSync } from 'node:fs';

const bundle = new URL('../dist/cli/main.js', import.meta.url);
if (existsSync(bundle)) {
  /** @type {typeof import('../src/cli/main.ts')} */
  const { main } = await import(bundle.href);
  process.exitCode = await main(process.argv.slice(2));
} else {
  console.error(
    'tessera: not built; run "npm ci && npm run build" in a checkout, or install from git without --ignore-scripts',
  );
  process.exitCode = 1;
}
