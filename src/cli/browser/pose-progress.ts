import type { JSHandle, Page } from 'playwright-core';
import type { PoseMessage, PoseStage } from '../../workbench/poses/results.ts';
import { progressShare } from '../terminal.ts';

const DOING = { reading: 'Reading', features: 'Finding features in', matching: 'Matching', mapping: 'Placing' };

/** An `onMessage` for a search for poses in the page, which shows its progress on the terminal. */
export async function poseProgressFrom(page: Page, name: string): Promise<JSHandle<(message: PoseMessage) => void>> {
  const show = (stage: PoseStage, share: number): void => progressShare(`${DOING[stage]} ${name}`, share);
  await page.exposeFunction('tesseraPoseProgress', show);
  return page.evaluateHandle(
    (isShown) => (message: PoseMessage) => {
      if (isShown && message.kind === 'progress')
        (Reflect.get(window, 'tesseraPoseProgress') as typeof show)(message.stage, message.share);
    },
    process.stderr.isTTY,
  );
}
