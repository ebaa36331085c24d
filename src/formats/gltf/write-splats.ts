import type { GLTF } from '@gltf-transform/core';
import * as bounds from '../../geometry/maths/bounds.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import { SH_DC, shValueCount, type SplatBlock } from '../../geometry/splats/splats.ts';
import { linearFromSrgb } from '../../geometry/pictures/srgb.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Bytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { formatBytes, MAX_WHOLE_BYTES } from '../limits.ts';
import { quantized, type SplatRun, type WriteContext } from '../splat-output/writer.ts';
import { glbOf, readContainer } from './container.ts';
import { declareExtension } from './draft/extensions.ts';
import { shAttributes, SPLAT_EXTENSION } from './splat-attributes.ts';

const [UNSIGNED_BYTE, FLOAT, ARRAY_BUFFER, POINTS] = [5121, 5126, 34962, 0] as const;
/** Where each attribute starts in a row, in words. */
const [COLOR, ROTATION, SCALE, OPACITY, DC, SH] = [3, 4, 8, 11, 12, 15];
const LINEAR_FROM_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => Math.round(255 * linearFromSrgb(byte / 255)));

/** A viewer that lacks the extension shows points, in the linear colour of `COLOR_0`. */
function encodeRows(block: SplatBlock, positions: Float32Array, shValues: number): Bytes {
  const rows = new Float32Array(block.count * (SH + shValues));
  const bytes = new Uint8Array(rows.buffer);
  for (let i = 0, at = 0; i < block.count; i++, at += SH + shValues) {
    for (let axis = 0; axis < 3; axis++) {
      rows[at + axis] = positions[3 * i + axis];
      rows[at + SCALE + axis] = Math.exp(block.logScales[3 * i + axis]);
      rows[at + DC + axis] = block.dc[3 * i + axis];
      bytes[4 * (at + COLOR) + axis] = LINEAR_FROM_BYTE[quantized(255 * (SH_DC * block.dc[3 * i + axis] + 0.5), 255)];
    }
    bytes[4 * (at + COLOR) + 3] = quantized(255 * block.opacities[i], 255);
    for (let component = 0; component < 4; component++)
      rows[at + ROTATION + component] = block.rotations[4 * i + ((component + 1) & 3)];
    rows[at + OPACITY] = block.opacities[i];
    for (let value = 0; value < shValues; value++) rows[at + SH + value] = block.sh![i * shValues + value];
  }
  return bytes;
}

/** A GLB with the splats, which must be in glTF's axes, as one primitive. They join all that the GLB `meshes` holds. */
export async function writeSplatGlb(
  { shDegree, blocks }: SplatRun,
  context: WriteContext,
  meshes?: Blob,
): Promise<Blob> {
  const { json: given, binary = new Blob() } = meshes ? await readContainer(meshes) : { json: undefined };
  const [shValues, body] = [shValueCount(shDegree), context.spool()];
  const byteStride = 4 * (SH + shValues);
  let [count, box] = [0, bounds.EMPTY];
  let origin: Vec3 | undefined;
  for await (const block of blocks) {
    origin ??= localOrigin(block.positions);
    const positions = new Float32Array(block.positions.length);
    for (let i = 0; i < positions.length; i++) positions[i] = block.positions[i] - origin[i % 3];
    box = bounds.union(box, bounds.ofPositions(positions));
    if (binary.size + (count += block.count) * byteStride > MAX_WHOLE_BYTES)
      refuse(`as a GLB it would exceed ${formatBytes(MAX_WHOLE_BYTES)}; lower its SH degree, or choose another format`);
    await body.add(encodeRows(block, positions, shValues));
  }

  const json = (given ?? { asset: { version: '2.0', generator: 'Tessera' }, scene: 0, scenes: [{}] }) as GLTF.IGLTF;
  const view = { buffer: 0, byteOffset: binary.size, byteLength: count * byteStride, byteStride, target: ARRAY_BUFFER };
  const bufferView = (json.bufferViews ??= []).push(view) - 1;
  const accessor = (word: number, type: GLTF.AccessorType, more?: Partial<GLTF.IAccessor>): number =>
    (json.accessors ??= []).push({ bufferView, byteOffset: 4 * word, componentType: FLOAT, count, type, ...more }) - 1;
  const attributes: Record<string, number> = {
    POSITION: accessor(0, 'VEC3', { min: [...box.min], max: [...box.max] }),
    COLOR_0: accessor(COLOR, 'VEC4', { componentType: UNSIGNED_BYTE, normalized: true }),
    [`${SPLAT_EXTENSION}:ROTATION`]: accessor(ROTATION, 'VEC4'),
    [`${SPLAT_EXTENSION}:SCALE`]: accessor(SCALE, 'VEC3'),
    [`${SPLAT_EXTENSION}:OPACITY`]: accessor(OPACITY, 'SCALAR'),
  };
  for (const [i, name] of ['SH_DEGREE_0_COEF_0', ...shAttributes(shDegree)].entries())
    attributes[`${SPLAT_EXTENSION}:${name}`] = accessor(DC + 3 * i, 'VEC3');
  const extensions = { [SPLAT_EXTENSION]: { kernel: 'ellipse', colorSpace: 'srgb_rec709_display' } };
  const mesh = (json.meshes ??= []).push({ primitives: [{ attributes, mode: POINTS, extensions }] }) - 1;
  const translation = origin?.some(Boolean) ? [...origin] : undefined;
  (json.scenes![json.scene ?? 0].nodes ??= []).push(
    (json.nodes ??= []).push({ name: 'Splats', mesh, translation }) - 1,
  );
  declareExtension(json, SPLAT_EXTENSION);
  (json.buffers ??= [])[0] = { byteLength: view.byteOffset + view.byteLength };
  return glbOf(json, new Blob([binary, await body.close()]));
}
