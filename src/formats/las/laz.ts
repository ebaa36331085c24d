/** The points of a LAZ file, which laz-perf decodes one chunk at a time. */
import createLazPerf from 'virtual:laz-perf';
import * as bounds from '../../geometry/maths/bounds.ts';
import { readBytes, viewOf } from '../bytes/read.ts';
import { refuse, refusingFailures } from '../format-error.ts';
import { checkInflation, maxInflatedBytes } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { loadOnce, loadWasm } from '../wasm.ts';
import { readChunkTable } from './chunk-table.ts';
import { findExtra, RECORD_BYTES, type LasHeader } from './header.ts';

interface LazPerf {
  readonly HEAPU8: Uint8Array;
  readonly ChunkDecoder: new () => {
    open(pointFormat: number, recordBytes: number, chunk: number): void;
    getPoint(record: number): void;
    delete(): void;
  };
  _malloc(bytes: number): number;
  _free(pointer: number): void;
}

const create = createLazPerf as (options: { wasmBinary: ArrayBuffer; printErr(): void }) => Promise<LazPerf>;
const loadBinary = loadOnce(() =>
  loadWasm('laz-perf/lib/web/laz-perf.wasm', () => import('laz-perf/lib/web/laz-perf.wasm?url')),
);

/** Only a decoder that read its file to the end is used again, since a damaged file may leave its heap in any state. */
const spare: LazPerf[] = [];

/** By point format, the layers that a chunk keeps its fields in. Each extra byte has one more. The older formats have none. */
const LAYERS: Partial<Record<number, number>> = { 0: 0, 1: 0, 2: 0, 3: 0, 6: 9, 7: 10, 8: 11 };
const DAMAGED = 'its compressed points are damaged';

/** How many points a chunk holds, from the record that describes the compression. */
async function readChunkSize(blob: Blob, header: LasHeader): Promise<number> {
  const settings = await findExtra(blob, header, 'laszip encoded', 22204);
  if (!settings || settings.byteLength < 40) refuse('it does not say how its points are compressed');
  const advice = 'which Tessera does not read. Save it as LAS with PDAL or laszip';
  if (LAYERS[header.pointFormat] === undefined) refuse(`it is a LAZ file with waveforms, ${advice}`);
  const [compressor, firstItemVersion] = [settings.getUint16(0, true), settings.getUint16(38, true)];
  if (compressor < 2 || firstItemVersion < 2) refuse(`it has the compression of LASzip 1, ${advice}`);
  return settings.getUint32(12, true);
}

/** The decoder allocates whatever a layer's size says. The sizes follow the first point and the count. */
function checkLayers(chunk: DataView, { pointFormat, records: { bytesEach } }: LasHeader): void {
  const layers = LAYERS[pointFormat] ? LAYERS[pointFormat] + bytesEach - RECORD_BYTES[pointFormat] : 0;
  let needed = bytesEach + 4 + 4 * layers;
  for (let layer = 0; layer < layers && needed <= chunk.byteLength; layer++)
    needed += chunk.getUint32(bytesEach + 4 + 4 * layer, true);
  if (needed > chunk.byteLength) refuse(DAMAGED);
}

/** Whether a record lies in the header's box, or no farther outside it than the box is long. */
function nearBox({ box, scale, offset }: LasHeader): (view: DataView, at: number) => boolean {
  const [middle, reach] = [bounds.center(box), 1.5 * bounds.longestSide(box)];
  return (view, at) => {
    for (let axis = 0; axis < 3; axis++)
      if (!(Math.abs(view.getInt32(at + 4 * axis, true) * scale[axis] + offset[axis] - middle[axis]) < reach))
        return false;
    return true;
  };
}

export async function visitCompressed(
  blob: Blob,
  header: LasHeader,
  context: ReadContext,
  visit: (view: DataView, at: number) => void,
): Promise<void> {
  const { count, bytesEach } = header.records;
  if (count === 0) return;
  checkInflation(count * RECORD_BYTES[header.pointFormat], maxInflatedBytes(blob.size));
  const chunks = await readChunkTable(blob, header.records, await readChunkSize(blob, header));
  const laz = spare.pop() ?? (await create({ wasmBinary: await loadBinary(), printErr: () => undefined }));
  const record = laz._malloc(bytesEach);
  const isNear = nearBox(header);
  for (const { start, bytes, points } of chunks) {
    context.progress(start / blob.size);
    const chunk = await readBytes(blob, start, bytes);
    checkLayers(viewOf(chunk), header);
    // LAZ has no checksum, but damage sends all later points of a chunk astray. The first point is stored plainly, and
    // tells whether the header's box can be trusted to show that.
    const trustsBox = isNear(viewOf(chunk), 0);
    const pointer = laz._malloc(bytes) || refuse('there is not enough memory to open it');
    laz.HEAPU8.set(chunk, pointer);
    refusingFailures(DAMAGED, () => {
      const decoder = new laz.ChunkDecoder();
      decoder.open(header.pointFormat, bytesEach, pointer);
      let heap = viewOf(laz.HEAPU8);
      for (let i = 0, memory = laz.HEAPU8; i < points; i++) {
        decoder.getPoint(record);
        if (memory !== laz.HEAPU8) heap = viewOf((memory = laz.HEAPU8));
        if (trustsBox && !isNear(heap, record)) refuse(`${DAMAGED}: they lie far outside the box in its header`);
        visit(heap, record);
      }
      decoder.delete();
    });
    laz._free(pointer);
  }
  laz._free(record);
  spare.push(laz);
}
