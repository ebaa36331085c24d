import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ensureBrowser } from './ensure-browser.js';

/** A machine on which only the command holding `cure` gives a browser. Node stands in for it: it has a --version. */
const machine = vi.hoisted(() => ({ browser: undefined, cure: '', commands: [] }));

vi.mock('node:fs', () => ({ existsSync: (path) => path === '/usr/bin/apt-get' }));
vi.mock('../src/cli/find-chrome.js', () => ({ findChrome: () => machine.browser }));
vi.mock('./run.js', () => ({
  ROOT: '/checkout',
  run(program, args) {
    const command = program === 'apt-get' ? `apt-get ${args[0]}` : `playwright ${args[1]}`;
    machine.commands.push(command);
    if (command === machine.cure) machine.browser = process.execPath;
  },
}));

beforeEach(() => void vi.spyOn(console, 'error').mockReturnValue());
afterEach(() => void vi.unstubAllEnvs().unstubAllGlobals());

const APT = ['apt-get update', 'apt-get install', 'apt-get install'];
const ALL = [...APT, 'playwright install'];

test.each([
  ['has a browser', { browser: process.execPath }, [], true],
  ['can download one', { cure: 'playwright install' }, ALL, true],
  ['has only apt', { cure: 'apt-get install' }, APT, true],
  ['has only apt, and is not root', { cure: 'apt-get install', uid: 1000 }, ['playwright install'], false],
  ['can get none', {}, ALL, false],
  ['has a wrong CHROME_PATH', { cure: 'playwright install', chosen: '/no/browser' }, [], false],
])('on a machine that %s', (_, { browser, cure, uid = 0, chosen = '' }, commands, found) => {
  Object.assign(machine, { browser, cure, commands: [] });
  vi.stubEnv('CHROME_PATH', chosen);
  vi.stubGlobal('process', { __proto__: process, getuid: () => uid });
  expect([ensureBrowser(), machine.commands]).toEqual([found ? process.execPath : undefined, commands]);
});
