import type { SplatStream } from '../../geometry/splats/splats.ts';
import { openStreams } from '../../ops/open.ts';

/** The splats of a PLY that a fit has written. */
export async function readFitted(blob: Blob, name = 'fitted.ply'): Promise<SplatStream> {
  return (await openStreams({ name, entry: 'fitted.ply', files: [{ path: 'fitted.ply', blob }] })).streams[0];
}
