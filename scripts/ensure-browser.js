import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findChrome } from '../src/cli/find-chrome.js';
import { ROOT, run } from './run.js';

/** On Linux, a downloaded browser may be there and still lack the libraries that it needs. */
function workingBrowser() {
  const path = findChrome();
  return path && (process.platform !== 'linux' || spawnSync(path, ['--version']).status === 0) ? path : undefined;
}

/**
 * Finds a browser, or installs one. Returns undefined once it has said why it cannot.
 * @returns {string | undefined}
 */
export function ensureBrowser() {
  const found = workingBrowser();
  if (found) return found;
  if (process.env.CHROME_PATH) {
    console.error(`CHROME_PATH is ${process.env.CHROME_PATH}, which is not a browser that runs.`);
    return undefined;
  }

  // The system's package comes first where it can be had, since it brings the libraries that a browser needs.
  if (process.getuid?.() === 0 && existsSync('/usr/bin/apt-get')) {
    console.error("No browser found. Installing the system's Chromium...");
    const env = { DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update', '-qq'], env);
    const install = ['install', '-qq', '--yes', '--no-install-recommends'];
    run('apt-get', [...install, 'chromium', 'fonts-liberation'], env);
    // It halves the time that tests take to open a page. Not every distribution has it.
    run('apt-get', [...install, 'chromium-headless-shell'], env);
  }
  if (!workingBrowser()) {
    console.error("No browser found. Downloading Playwright's Chromium...");
    run(process.execPath, [join(ROOT, 'node_modules/playwright-core/cli.js'), 'install', '--no-shell', 'chromium']);
  }

  const installed = workingBrowser();
  if (!installed) {
    console.error('No browser could be installed. Install Chrome or Chromium, or set CHROME_PATH to one.');
  }
  return installed;
}
