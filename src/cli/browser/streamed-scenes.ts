import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Session } from './session.ts';

export const SLOW_LINE = { latency: 40, downloadThroughput: 50e6 / 8, uploadThroughput: 50e6 / 8 };
const FREE = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };

/**
 * For the benchmark: serves the scenes in the folder that `TESSERA_STREAMED` names, and gives the page `holdLine`, which
 * slows its network. Returns the address of each scene that is there.
 */
export async function offerStreamed({ page, ...session }: Session): Promise<{ garden?: string; gardens?: string }> {
  const folder = process.env.TESSERA_STREAMED;
  if (!folder) return {};
  const url = session.mount(resolve(folder));
  const devtools = await page.context().newCDPSession(page);
  await page.exposeFunction('holdLine', async (isHeld: boolean) => {
    if (isHeld) await devtools.send('Network.enable');
    await devtools.send('Network.setCacheDisabled', { cacheDisabled: isHeld });
    await devtools.send('Network.emulateNetworkConditions', { offline: false, ...(isHeld ? SLOW_LINE : FREE) });
    if (!isHeld) await devtools.send('Network.disable');
  });
  const present = ['garden', 'gardens'].filter((name) => existsSync(join(folder, name, 'lod-meta.json')));
  return Object.fromEntries(present.map((name) => [name, `${url}/${name}/lod-meta.json`]));
}
