/** @typedef {{ passed: number, failed: number, skipped: number }} Counts */

/**
 * @param {{ numPassedTests: number, numFailedTests: number, numPendingTests: number, numTodoTests: number }} report
 * @returns {Counts}
 */
export function vitestCounts(report) {
  return {
    passed: report.numPassedTests,
    failed: report.numFailedTests,
    skipped: report.numPendingTests + report.numTodoTests,
  };
}

/**
 * @param {{ stats: { expected: number, unexpected: number, flaky: number, skipped: number } }} report
 * @returns {Counts}
 */
export function playwrightCounts({ stats }) {
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped };
}

/**
 * The closing line. A stage that failed with no failed test, as the lint or a crashed runner does, is one failure.
 * @param {readonly { succeeded: boolean, counts?: Counts }[]} stages
 */
export function summaryLine(stages) {
  const total = { passed: 0, failed: 0, skipped: 0 };
  for (const { succeeded, counts } of stages) {
    total.passed += counts?.passed ?? 0;
    total.failed += Math.max(counts?.failed ?? 0, succeeded ? 0 : 1);
    total.skipped += counts?.skipped ?? 0;
  }
  return `${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`;
}
