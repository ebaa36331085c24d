import { zipFiles } from '../documents/project.ts';
import type { Workbench } from '../workbench.ts';
import type { ShownCapture } from '../poses/kept-capture.ts';

/** The photos of a fit with their poses, which are a COLMAP model if Tessera found them. */
export async function zipCapture(workbench: Workbench, { capture: { name }, files }: ShownCapture): Promise<File> {
  const zip = await workbench.jobs.run(`Packing ${name}`, (context) => zipFiles(files, context), { subject: name });
  return new File([zip], `${name.replace(/\.\w{3,4}$/, '')}-posed.zip`, { type: 'application/zip' });
}
