import { byteString, readBytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { formatBytes, MAX_JSON_BYTES } from '../limits.ts';
import { readContainer } from './container.ts';

/** A multiple of three, so that the pieces' base64 can be joined. */
const PIECE_BYTES = 3 << 18;

/** A GLB as one `.gltf` file, with its data as a data URI. */
export async function gltfFromGlb(glb: Blob): Promise<Blob> {
  if ((4 / 3) * glb.size > MAX_JSON_BYTES)
    refuse(`as a .gltf it would exceed ${formatBytes(MAX_JSON_BYTES)}; write a .glb`);
  const { json, binary = new Blob() } = await readContainer(glb);
  const { buffers = [], ...others } = json as { buffers?: object[] };
  const rest = JSON.stringify(others).slice(0, -1);
  // Meshopt has a second buffer, without data.
  const further = buffers.slice(1).map((buffer) => `,${JSON.stringify(buffer)}`);
  const parts: BlobPart[] = [
    `${rest},"buffers":[{"byteLength":${binary.size},"uri":"data:application/gltf-buffer;base64,`,
  ];
  for (let at = 0; at < binary.size; at += PIECE_BYTES)
    parts.push(btoa(byteString(await readBytes(binary, at, PIECE_BYTES))));
  return new Blob([...parts, '"}', ...further, ']}'], { type: 'model/gltf+json' });
}
