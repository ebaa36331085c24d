import { constants } from 'node:os';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Until the returned function is called, a signal ends the process once `beforeExit` is done, and a second one ends it at
 * once. The exit code is the signal's, unless one is given.
 */
export function onStopSignal(beforeExit: () => Promise<void>, code?: number): () => void {
  let isStopping = false;
  const stop = (signal: (typeof STOP_SIGNALS)[number]): void => {
    const exit = (): never => process.exit(code ?? 128 + constants.signals[signal]);
    if (isStopping) exit();
    isStopping = true;
    beforeExit().then(exit, exit);
  };
  // The browser's own listeners would close it before `beforeExit` has used it. It still ends with the process.
  const others = STOP_SIGNALS.map((signal) => process.listeners(signal));
  for (const signal of STOP_SIGNALS) process.removeAllListeners(signal).on(signal, stop);
  return () => {
    for (const [index, signal] of STOP_SIGNALS.entries()) {
      process.off(signal, stop);
      for (const listener of others[index]) process.on(signal, listener);
    }
  };
}
