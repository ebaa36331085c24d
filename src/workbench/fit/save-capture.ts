import { writeZip } from '../../formats/zip/write-zip.ts';
import { runJob } from '../jobs.ts';
import type { ShownCapture } from './store.ts';

/** The photos of a fit with their poses, which are a COLMAP model if Tessera found them. */
export async function zipCapture({ capture: { name }, files }: ShownCapture): Promise<File> {
  const zip = await runJob(`Packing ${name}`, (context) => writeZip(files, context), { subject: name });
  return new File([zip], `${name.replace(/\.\w{3,4}$/, '')}-posed.zip`, { type: 'application/zip' });
}
