// `npm test`: sets the checkout up and runs every check. With --quick, only those that need no browser.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureBrowser } from './ensure-browser.js';
import { ensurePackages } from './ensure-packages.js';
import { fail, startNpm } from './run.js';
import { playwrightCounts, summaryLine, vitestCounts } from './test-counts.js';
import { playwrightFailures, vitestFailures } from './test-failures.js';

/** @typedef {{ script: string, succeeded: boolean, counts?: import('./test-counts.js').Counts, failures?: string[] }} Stage */

const quick = process.argv[2] === '--quick';
if (process.argv.length > (quick ? 3 : 2)) {
  fail('"npm test" takes no arguments. To choose tests: npm run test:unit -- PATH (or test:gpu, test:e2e).');
}
ensurePackages();
if (!quick && !ensureBrowser()) process.exit(1);

const reports = mkdtempSync(join(tmpdir(), 'tessera-reports-'));
process.on('exit', () => rmSync(reports, { recursive: true, force: true }));

/** @typedef {(output: string | Buffer) => void} Write */

/**
 * @param {string} script
 * @param {Write} write
 * @param {string[]} [args]
 * @param {Record<string, string>} [env]
 * @returns {Promise<Stage>}
 */
async function check(script, write, args = [], env = {}) {
  write(`\n== npm run ${script}\n`);
  return { script, succeeded: await startNpm(['run', '--silent', script, '--', ...args], env, write) };
}

/**
 * @param {string} script
 * @param {Write} write
 * @param {'vitest' | 'playwright'} runner
 * @returns {Promise<Stage>}
 */
async function tests(script, write, runner) {
  const path = join(reports, `${script.replace(':', '-')}.json`);
  const stage = await (runner === 'vitest'
    ? check(script, write, ['--reporter=default', '--reporter=json', `--outputFile.json=${path}`])
    : check(script, write, ['--reporter=list,json'], { PLAYWRIGHT_JSON_OUTPUT_FILE: path }));
  if (!existsSync(path)) return { script, succeeded: false };
  const report = JSON.parse(readFileSync(path, 'utf8'));
  return runner === 'vitest'
    ? { ...stage, counts: vitestCounts(report), failures: vitestFailures(report) }
    : { ...stage, counts: playwrightCounts(report), failures: playwrightFailures(report) };
}

/** @type {Write} */
const print = (output) => void process.stdout.write(output);

// The GPU tests leave a core idle while they compile, so they run beside the rest. Their output waits its turn.
/** @type {(string | Buffer)[]} */
const gpuOutput = [];
const gpuTests = quick ? undefined : tests('test:gpu', (output) => void gpuOutput.push(output), 'vitest');

const stages = [await check('lint', print), await check('typecheck', print), await tests('test:unit', print, 'vitest')];
if (gpuTests) {
  const build = await check('build', print);
  stages.push(build);
  if (build.succeeded) stages.push(await tests('test:e2e', print, 'playwright'));
  stages.push(await gpuTests);
  gpuOutput.forEach(print);
}

for (const failure of stages.flatMap(({ failures = [] }) => failures)) console.log(`\n${failure}`);
const failed = stages.filter((stage) => !stage.succeeded).map((stage) => stage.script);
if (failed.length > 0) console.log(`\nFailed: ${failed.join(', ')}`);
console.log(`\n${summaryLine(stages)}`);
process.exitCode = failed.length > 0 ? 1 : 0;
