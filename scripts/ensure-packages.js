import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, npm, ROOT } from './run.js';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/**
 * @param {string} lockFile
 * @returns {Packages}
 */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

/**
 * Whether node_modules differs from the lock file. npm records what it installed in a lock file of its own.
 * @param {string} root
 */
export function needsInstall(root) {
  const modules = join(root, 'node_modules');
  // A link leads to another checkout's packages, and `npm ci` would empty them.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  const installed = packagesIn(join(modules, '.package-lock.json'));
  return Object.entries(packagesIn(join(root, 'package-lock.json'))).some(([path, { version, optional }]) => {
    if (path === '') return false;
    // Optional packages are those of other platforms too.
    return path in installed ? installed[path].version !== version : !optional;
  });
}

export function ensurePackages() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    fail(`Tessera needs Node 20.19 or later; this is ${process.version}.`);
  if (!needsInstall(ROOT)) return;
  console.error('Installing packages...');
  if (!npm(['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'])) fail('"npm ci" failed.');
}
