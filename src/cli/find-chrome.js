// JavaScript, because the set-up scripts run it before anything is installed or built.
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

/** Chromium without its windows and menus, which starts and opens a page in half the time. */
const HEADLESS_SHELL = 'chromium-headless-shell';
const NAMES = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'];

/** @param {string} path */
function isFile(path) {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** @param {string} name */
function onPath(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, name));
}

/** @returns {string[]} */
function usualPlaces() {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((app) =>
      ['/', homedir()].map((root) => join(root, 'Applications', `${app}.app`, 'Contents', 'MacOS', app)),
    );
  }
  if (process.platform === 'win32') {
    const roots = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap((name) => process.env[name] ?? []);
    return [
      'Google/Chrome/Application/chrome.exe',
      'Chromium/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ].flatMap((path) => roots.map((root) => join(root, path)));
  }
  return ['/opt/google/chrome/chrome', '/usr/bin/chromium', '/snap/bin/chromium'];
}

/** Where `playwright install chromium` puts its browser. */
function playwrightDownload() {
  try {
    /** @type {typeof import('playwright-core')} */
    const { chromium } = createRequire(import.meta.url)('playwright-core');
    return [chromium.executablePath()].find(isFile);
  } catch {
    return undefined;
  }
}

/**
 * Chrome, Chromium or Edge. When `CHROME_PATH` is set, no other browser will do.
 * @param {{ whole?: boolean }} [needs] `whole` passes over the headless shell.
 * @returns {string | undefined}
 */
export function findChrome({ whole = false } = {}) {
  const chosen = process.env.CHROME_PATH;
  if (chosen) return [chosen, ...onPath(chosen)].find(isFile);
  const names = whole ? NAMES : [HEADLESS_SHELL, ...NAMES];
  return [...names.flatMap(onPath), ...usualPlaces()].find(isFile) ?? playwrightDownload();
}
