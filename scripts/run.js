import { spawn, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/**
 * Runs a program that sets the checkout up, and returns whether it succeeded. Its output goes to stderr, since stdout
 * is for the result: an address, a report or a tarball's name.
 * @param {string} program
 * @param {readonly string[]} args
 * @param {Record<string, string>} [env]
 */
export function run(program, args, env = {}) {
  const { status, signal } = spawnSync(program, args, {
    cwd: ROOT,
    stdio: ['inherit', 2, 2],
    env: { ...process.env, ...env },
  });
  if (signal === 'SIGINT') process.exit(130);
  return status === 0;
}

/**
 * The npm that runs us, through Node: on Windows, `npm` itself is a batch file and needs a shell.
 * @param {readonly string[]} args
 * @returns {[program: string, args: readonly string[]]}
 */
function npmCommand(args) {
  const script = process.env.npm_execpath;
  return script?.endsWith('npm-cli.js') ? [process.execPath, [script, ...args]] : ['npm', args];
}

/** @param {readonly string[]} args */
export function npm(args) {
  return run(...npmCommand(args));
}

export function build() {
  if (!npm(['run', '--silent', 'build'])) fail('The build failed.');
}

/**
 * As `npm`, but other work can go on meanwhile. What it prints goes to `write`.
 * @param {readonly string[]} args
 * @param {Record<string, string>} env
 * @param {(output: Buffer) => void} write
 * @returns {Promise<boolean>}
 */
export function startNpm(args, env, write) {
  const child = spawn(...npmCommand(args), {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...process.env, ...env },
  });
  for (const stream of [child.stdout, child.stderr]) stream.on('data', write);
  return new Promise((resolve, reject) => child.once('error', reject).once('close', (code) => resolve(code === 0)));
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
