/** Finds how much of a frame each chunk makes, so that what is hidden gives way to what is seen. */
import { splatObjectsOf, type FrameObject } from '../../engine/frame/request.ts';
import type { Gpu } from '../../engine/gpu/gpu.ts';
import type { TextureHandle } from '../../engine/gpu/handle.ts';
import { sampleSlots } from '../../engine/splats/sample-slots.ts';
import type { Piece, StreamedNode } from './streamed-node.ts';

/** Call it straight after the frame is submitted. It gives each of `streams` its `seen`. */
export async function survey(
  gpu: Gpu,
  slots: TextureHandle,
  objects: readonly FrameObject[],
  streams: readonly StreamedNode[],
): Promise<void> {
  // An override may draw a set's ranges from other buffers.
  const piecesOf = new Map(
    streams.flatMap(({ sets }) => Array.from(sets, ([set, pieces]) => [set.pages[0].ranges, pieces] as const)),
  );
  const inOrder = splatObjectsOf(objects).flatMap(
    ({ splats }): readonly (Partial<Piece> & { count: number })[] =>
      piecesOf.get(splats.pages[0].ranges) ?? [{ count: splats.slotCount }],
  );
  const samples = (await sampleSlots(gpu, slots)).sort();
  const seen = new Map(streams.map((stream) => [stream, new Float32Array(stream.shown.length)]));
  let [at, end] = [samples.lastIndexOf(-1) + 1, 0];
  for (const { stream, chunk, count } of inOrder) {
    const first = at;
    for (end += count; at < samples.length && samples[at] < end;) at++;
    if (stream) seen.get(stream)![chunk!] += (at - first) / samples.length;
  }
  for (const [stream, shares] of seen) stream.seen = shares;
}
