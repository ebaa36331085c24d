import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatBytes } from '../../formats/limits.ts';
import { openInPage } from '../browser/open-in-page.ts';
import { progressFrom } from '../browser/page-progress.ts';
import { withSession } from '../browser/session.ts';
import { defineCommand } from '../command.ts';
import { findInputs } from '../inputs.ts';
import { PRESENTATION_OPTIONS, readPresentation } from '../options/presentation.ts';
import { writeFolder } from '../output-folder.ts';
import { note, progress, warn } from '../terminal.ts';

const PAGE = 'index.html';
/** The names at the top of a site, one on each line, so that the next run knows what is its own to replace. */
const OWN_NAMES = 'tessera-site.txt';

async function earlierSite(folder: string, names: readonly string[]): Promise<string[]> {
  const listed = await readFile(join(folder, OWN_NAMES), 'utf8').catch(() => '');
  return names.filter((name) => listed.split('\n').includes(name));
}

export const command = defineCommand({
  summary: 'Write a static site that shows files, or a project file, in the viewer.',
  usage: 'FILE... -o FOLDER',
  example: 'tessera publish garden.ply -o site --upright --title "The garden"',
  files: 'several',
  options: {
    output: { short: 'o', value: 'FOLDER', help: 'It is made if need be, and an earlier site in it is replaced' },
    upright: { help: "Turn each format's up axis to +Y, as a drop on the page does" },
    ...PRESENTATION_OPTIONS,
  },

  async run(args) {
    const [folder, presentation] = [args.required('output'), readPresentation(args)];
    const inputs = await findInputs(args.files, { project: true, panoramas: true, streams: true });
    const output = { folder, entry: PAGE, inputs, earlier: (names: readonly string[]) => earlierSite(folder, names) };
    const bytes = await writeFolder(output, (put) =>
      withSession(args.files, async (session) => {
        const { page } = session;
        await openInPage(page, inputs, !args.has('upright'));
        const onProgress = await progressFrom(page, `Writing ${folder}`);
        const { files, warnings } = await session.receiveFiles(put, (url) =>
          page
            .evaluate(
              async ({ url, presentation, onProgress }) => {
                if (presentation) window.tessera.setPresentation(presentation);
                const { files, warnings } = await window.tessera.siteFiles({ onProgress });
                for (const { path, blob } of files) await window.tesseraSend(url, path, blob);
                return { files: files.map(({ path, blob }) => ({ path, bytes: blob.size })), warnings };
              },
              { url, presentation, onProgress },
            )
            .finally(() => progress('')),
        );
        warn(folder, ...warnings);
        const names = new Set([OWN_NAMES, ...files.map(({ path }) => path.split('/')[0])]);
        await put(OWN_NAMES, new Blob([[...names].join('\n')]));
        return files.reduce((sum, file) => sum + file.bytes, 0);
      }),
    );
    note(`The site starts at ${join(folder, PAGE)}, and takes ${formatBytes(bytes)}. Serve it over HTTPS.`);
  },
});
