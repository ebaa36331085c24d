import type { Panorama } from '../geometry/looks/panorama.ts';
import { isExr } from './exr/layout.ts';

/** Reads a Radiance or an OpenEXR picture, whichever its content is. */
export async function readPanorama(blob: Blob): Promise<Panorama> {
  if (await isExr(blob)) return (await import('./exr/read.ts')).readExr(blob);
  return (await import('./hdr/read.ts')).readHdr(blob);
}
