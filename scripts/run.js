import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/**
 * Runs a program in the checkout, on our terminal, and returns whether it succeeded.
 * @param {string} program
 * @param {readonly string[]} args
 * @param {Record<string, string>} [env]
 */
export function run(program, args, env = {}) {
  const { status, signal } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', env: { ...process.env, ...env } });
  if (signal === 'SIGINT') process.exit(130);
  return status === 0;
}

/**
 * Runs the npm that runs us, through Node: on Windows, `npm` itself is a batch file and needs a shell.
 * @param {readonly string[]} args
 * @param {Record<string, string>} [env]
 */
export function npm(args, env) {
  const script = process.env.npm_execpath;
  return script?.endsWith('npm-cli.js') ? run(process.execPath, [script, ...args], env) : run('npm', args, env);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
