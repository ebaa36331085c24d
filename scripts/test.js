// `npm test`: sets the checkout up and runs every check. With --quick, only those that need no browser.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureBrowser } from './ensure-browser.js';
import { ensurePackages } from './ensure-packages.js';
import { fail, npm } from './run.js';
import { playwrightCounts, summaryLine, vitestCounts } from './test-counts.js';

/** @typedef {{ script: string, succeeded: boolean, counts?: import('./test-counts.js').Counts }} Stage */

const quick = process.argv[2] === '--quick';
if (process.argv.length > (quick ? 3 : 2)) {
  fail('"npm test" takes no arguments. To choose tests: npm run test:unit -- PATH (or test:gpu, test:e2e).');
}
ensurePackages();
if (!quick && !ensureBrowser()) process.exit(1);

const reports = mkdtempSync(join(tmpdir(), 'tessera-reports-'));
process.on('exit', () => rmSync(reports, { recursive: true, force: true }));

/**
 * @param {string} script
 * @param {string[]} [args]
 * @param {Record<string, string>} [env]
 * @returns {Stage}
 */
function check(script, args = [], env = {}) {
  console.log(`\n== npm run ${script}`);
  return { script, succeeded: npm(['run', '--silent', script, '--', ...args], env) };
}

/**
 * @param {string} script
 * @param {'vitest' | 'playwright'} runner
 * @returns {Stage}
 */
function tests(script, runner) {
  const path = join(reports, `${script.replace(':', '-')}.json`);
  const stage =
    runner === 'vitest'
      ? check(script, ['--reporter=default', '--reporter=json', `--outputFile.json=${path}`])
      : check(script, ['--reporter=list,json'], { PLAYWRIGHT_JSON_OUTPUT_FILE: path });
  if (!existsSync(path)) return { script, succeeded: false };
  const report = JSON.parse(readFileSync(path, 'utf8'));
  return { ...stage, counts: runner === 'vitest' ? vitestCounts(report) : playwrightCounts(report) };
}

const stages = [check('lint'), check('typecheck'), tests('test:unit', 'vitest')];
if (!quick) {
  stages.push(tests('test:gpu', 'vitest'));
  const build = check('build');
  stages.push(build);
  if (build.succeeded) stages.push(tests('test:e2e', 'playwright'));
}

const failed = stages.filter((stage) => !stage.succeeded).map((stage) => stage.script);
if (failed.length > 0) console.log(`\nFailed: ${failed.join(', ')}`);
console.log(`\n${summaryLine(stages)}`);
process.exitCode = failed.length > 0 ? 1 : 0;
