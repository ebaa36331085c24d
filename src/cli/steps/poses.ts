import { poseInPage } from '../browser/pose-in-page.ts';
import { TITLE_OPTION } from '../options/fit.ts';
import { defineStep } from './step.ts';

/** Finds the poses of its `capture`, and gives the photos with them, for the stages of a fit in blocks. */
export const step = defineStep({
  name: 'poses',
  options: { title: TITLE_OPTION },
  read: (args) => args.required('title'),

  run: (name, { attached: { capture = [] }, put, withSession }) =>
    withSession([name], async (session) => {
      const { sources } = await poseInPage(session, capture, name);
      await session.receiveFiles(put, (base) =>
        sources.evaluate(async (files, url) => {
          for (const { path, blob } of files) await window.tesseraSend(url, path, blob);
        }, base),
      );
    }),
});
