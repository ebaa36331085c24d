import { setTimeout } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { HARDWARE_FLAGS, SOFTWARE_FLAGS } from '../chrome.ts';
import { environmentChoice } from '../environment.ts';
import { causeOf, NoGpuError } from '../errors.ts';
import { findChrome } from '../find-chrome.js';
import { note } from '../terminal.ts';

/** A broken driver can leave the request for an adapter unanswered. Work on the GPU has no time limit. */
const PROBE_TIMEOUT_MS = 120_000;

interface Adapter {
  readonly name: string;
  readonly software: boolean;
}

interface Launched {
  readonly browser: Browser;
  readonly page: Page;
}

export interface LaunchOptions {
  /** The caller closes the browser when a signal comes. */
  readonly outlastsSignals?: boolean;
}

/** Runs in the page. */
async function probeAdapter(): Promise<Adapter | undefined> {
  const info = (await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }))?.info;
  if (!info) return undefined;
  const name = info.description || `${info.vendor} ${info.architecture}`;
  return { name, software: info.isFallbackAdapter || /swiftshader|llvmpipe/i.test(`${name} ${info.architecture}`) };
}

async function launchOn(
  kind: 'hardware' | 'software',
  executablePath: string,
  blankUrl: string,
  { outlastsSignals }: LaunchOptions,
): Promise<Launched> {
  const args = [...(kind === 'hardware' ? HARDWARE_FLAGS : SOFTWARE_FLAGS)];
  // It takes half a second to load, which help and refusals need not wait for.
  const { chromium } = await import('playwright-core');
  let browser: Browser | undefined;
  try {
    const handles = !outlastsSignals;
    browser = await chromium.launch({
      executablePath,
      args,
      handleSIGINT: handles,
      handleSIGTERM: handles,
      handleSIGHUP: handles,
    });
    const page = await browser.newPage();
    page.setDefaultTimeout(0);
    await page.goto(blankUrl);
    const adapter = await Promise.race([
      page.evaluate(probeAdapter),
      setTimeout(PROBE_TIMEOUT_MS, undefined, { ref: false }),
    ]);
    if (!adapter || (kind === 'hardware' && adapter.software)) {
      throw new NoGpuError(`${executablePath}: the browser offers no WebGPU on a ${kind} GPU`);
    }
    note(`Using the ${kind} GPU (${adapter.name})${adapter.software ? ', which is slow' : ''}.`);
    return { browser, page };
  } catch (error) {
    await browser?.close();
    if (error instanceof NoGpuError) throw error;
    const cause = causeOf(error)
      .split('\n')[0]
      .replace(/^\w+\.\w+: /, '');
    throw new NoGpuError(`${executablePath}: the browser did not start (${cause})`);
  }
}

/** Headless Chrome on the hardware GPU if there is one, else on the software one. `blankUrl` must be on loopback. */
export async function launchWithGpu(blankUrl: string, options: LaunchOptions = {}): Promise<Launched> {
  const forced = environmentChoice('TESSERA_GPU', ['hardware', 'software']);
  const executablePath = findChrome();
  if (!executablePath) {
    throw new NoGpuError(
      process.env.CHROME_PATH
        ? `${process.env.CHROME_PATH}: CHROME_PATH names no browser`
        : 'no browser found; install Chrome or Chromium, or set CHROME_PATH',
    );
  }
  if (forced) return launchOn(forced, executablePath, blankUrl, options);
  return launchOn('hardware', executablePath, blankUrl, options).catch(() =>
    launchOn('software', executablePath, blankUrl, options),
  );
}
