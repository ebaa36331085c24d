import { allStopped } from './all-stopped.ts';
import type { Gpu } from './gpu.ts';
import { HandleGroup } from './handle-group.ts';
import type { BufferHandle } from './handle.ts';
import { pageRanges } from './paged-array.ts';
import { promptly } from './prompt-reports.ts';

/** The bytes go through a few buffers again and again. Fresh memory costs more than the copy does. */
const STAGING_BUFFERS = 4;
const PIECE_BYTES = 2 << 20;

/** As `Gpu.read`, for a buffer of any size. It leaves the page responsive. */
export async function readPaced(gpu: Gpu, buffer: BufferHandle, size: number): Promise<ArrayBuffer> {
  if (size <= 2 * PIECE_BYTES) return gpu.read(buffer, size);
  const bytes = new Uint8Array(size);
  const pieces = pageRanges(size, PIECE_BYTES).values();
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const handles = new HandleGroup();
  /** Takes the next piece whenever its own buffer is free again. */
  const carry = async (): Promise<void> => {
    const staging = handles.add(
      gpu.memory.createBuffer({ label: 'readback', owner: 'scratch', size: PIECE_BYTES, usage }),
    );
    for (const { first, count } of pieces) {
      gpu.submit('read', (recorder) => recorder.copy(buffer, staging, count, first));
      await promptly(gpu.device, staging.raw.mapAsync(GPUMapMode.READ, 0, count)).finally(() =>
        gpu.memory.requireGranted([buffer, staging]),
      );
      bytes.set(new Uint8Array(staging.raw.getMappedRange(0, count)), first);
      staging.raw.unmap();
    }
  };
  handles.add(buffer.retain());
  await allStopped(Array.from({ length: STAGING_BUFFERS }, carry)).finally(() => handles.release());
  return bytes.buffer;
}
