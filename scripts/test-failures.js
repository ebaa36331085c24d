// Each runner prints its failures in the middle of a long log. These repeat them for its end.
import { stripVTControlCharacters } from 'node:util';

const LINES_PER_FAILURE = 8;
const LONGEST_LINE = 200;

/**
 * @param {string} name
 * @param {string} [message]
 */
function failure(name, message = '') {
  const lines = stripVTControlCharacters(message).split('\n').filter(Boolean).slice(0, LINES_PER_FAILURE);
  return [name, ...lines.map((line) => `    ${line.slice(0, LONGEST_LINE)}`)].join('\n');
}

/**
 * @typedef {{ status: string, fullName: string, failureMessages: string[] }} VitestTest
 * @param {{ testResults: { name: string, message: string, assertionResults: VitestTest[] }[] }} report
 */
export function vitestFailures({ testResults }) {
  return testResults.flatMap(({ name, message, assertionResults }) => [
    ...(message ? [failure(name, message)] : []),
    ...assertionResults
      .filter(({ status }) => status === 'failed')
      .map(({ fullName, failureMessages }) => failure(`${name}: ${fullName}`, failureMessages[0])),
  ]);
}

/**
 * @typedef {{ results: { error?: { message?: string } }[] }} PlaywrightTest
 * @typedef {{ ok: boolean, file: string, line: number, title: string, tests: PlaywrightTest[] }} Spec
 * @typedef {{ specs?: Spec[], suites?: Suite[] }} Suite
 * @param {Suite} suite The report, or one of its suites.
 * @returns {string[]}
 */
export function playwrightFailures({ specs = [], suites = [] }) {
  return [
    ...specs
      .filter(({ ok }) => !ok)
      .map(({ file, line, title, tests }) => failure(`${file}:${line}: ${title}`, tests[0].results[0]?.error?.message)),
    ...suites.flatMap(playwrightFailures),
  ];
}
