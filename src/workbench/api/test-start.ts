import { afterAll, beforeAll } from 'vitest';
import { testDevice } from '../../engine/gpu/test-gpu.ts';
import type { Workbench } from '../workbench.ts';
import { startWorkbench, type StartOptions } from './start.ts';

/** For tests: runs the workbench during the enclosing suite, on the device at default limits that all suites share. */
export function startForSuite(workbench: Workbench, options: StartOptions = {}): void {
  const device = testDevice({ portable: true });
  beforeAll(() => startWorkbench(workbench, { device: () => device, ...options }));
  afterAll(() => workbench.runtime.release());
}
