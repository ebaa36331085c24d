/** The count in a binary STL's header is often stale: programs append facets, or stream them and never go back to it. */
import * as vec3 from '../../geometry/maths/vec3.ts';
import { ByteWindow } from '../bytes/byte-window.ts';
import { readBytes, viewOf, type Bytes } from '../bytes/read.ts';
import { checkHolds, formatBytes, formatCount } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { binaryStlBytes, STL_FACET_BYTES, STL_HEADER_BYTES, STL_TITLE_BYTES } from './layout.ts';

const LARGEST_COORDINATE = 1e12;
const LONGEST_GAP = 8;

/** Text, padding and noise each fail this: a facet has corners of a sane size, and its normal is one or is left blank. */
function isFacet(view: DataView, at: number): boolean {
  const vectorAt = (i: number): vec3.Vec3 =>
    [0, 4, 8].map((axis) => view.getFloat32(at + 12 * i + axis, true)) as [number, number, number];
  const [normal, a, b, c] = [0, 1, 2, 3].map(vectorAt);
  const size = vec3.length(a) + vec3.length(b) + vec3.length(c);
  if (!(size > 1 / LARGEST_COORDINATE && size < LARGEST_COORDINATE)) return false;
  const length = vec3.length(normal);
  if (!length || Math.abs(length - 1) < 0.01) return true;
  // Some programs write the cross product without scaling it.
  const across = vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a));
  return Math.abs(vec3.dot(normal, across)) > 0.999 * length * vec3.length(across) && length < 2 * vec3.length(across);
}

/** How many records follow `start`, up to the last facet. A few that are none may lie between, but no long run of them. */
async function facetsFrom(blob: Blob, start: number, context: ReadContext): Promise<number> {
  // The usual case needs no pass over the file: its last record ends with it, and is a facet.
  const whole = (blob.size - start) / STL_FACET_BYTES;
  if (Number.isInteger(whole) && isFacet(viewOf(await readBytes(blob, blob.size - STL_FACET_BYTES)), 0)) return whole;
  const window = new ByteWindow(blob, start);
  let [records, facets] = [0, 0];
  while (await window.readMore()) {
    context.progress(0);
    const view = viewOf(window.bytes);
    const end = view.byteLength - (view.byteLength % STL_FACET_BYTES);
    for (let at = 0; at < end; at += STL_FACET_BYTES) {
      records++;
      if (isFacet(view, at)) facets = records;
      else if (records - facets > LONGEST_GAP) return facets;
    }
    window.skip(end);
  }
  return facets;
}

/** Refuses a file with fewer facets than its header counts, since a part of its surface is missing. */
export async function countFacets(blob: Blob, head: Bytes, context: ReadContext): Promise<number> {
  const end = binaryStlBytes(head);
  checkHolds(blob.size, end);
  const stated = viewOf(head).getUint32(STL_TITLE_BYTES, true);
  const room = (blob.size - STL_HEADER_BYTES) / STL_FACET_BYTES;
  if (room < stated + 1) return stated;
  const count = stated + (await facetsFrom(blob, end, context));
  // A count that was never written is common enough to pass without a word.
  if (stated > 0 && count > stated)
    context.warn(
      `Its header counts ${formatCount(stated)} triangles, but it holds ${formatCount(count)}. All were read.`,
    );
  const rest = (count - stated) * STL_FACET_BYTES + end;
  if (count > stated && rest < blob.size)
    context.warn(`Its last ${formatBytes(blob.size - rest)} are not triangles, and were ignored.`);
  return count;
}
