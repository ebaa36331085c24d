/** Sorts descriptors into visual words (Sivic and Zisserman 2003), by which similar photos can be looked up. */
import { DESCRIPTOR_BYTES } from '../../geometry/captures/features.ts';
import type { WorkControl } from '../../geometry/work/control.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { submitSliced } from '../gpu/slices.ts';
import { DESCRIPTOR_LENGTH } from './sift.ts';

const WORDS_PER_PHOTO = 2048;
const MAX_VOCABULARY = 32_768;
const DESCRIPTORS_PER_WORD = 6;
const PHOTOS_AT_ONCE = 128;

/** The capture's own descriptors, evenly picked, serve as the words. So nothing is trained or downloaded. */
export function pickVocabulary(descriptors: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const total = descriptors.reduce((sum, { length }) => sum + length / DESCRIPTOR_BYTES, 0);
  const size = Math.min(MAX_VOCABULARY, Math.ceil(total / DESCRIPTORS_PER_WORD));
  const vocabulary = new Uint8Array(size * DESCRIPTOR_BYTES);
  for (let word = 0, photo = 0, passed = 0; word < size; word++) {
    const wanted = DESCRIPTOR_BYTES * Math.floor((word * total) / size);
    while (wanted >= passed + descriptors[photo].length) passed += descriptors[photo++].length;
    const at = wanted - passed;
    vocabulary.set(descriptors[photo].subarray(at, at + DESCRIPTOR_BYTES), word * DESCRIPTOR_BYTES);
  }
  return vocabulary;
}

/** For each photo, the words of its best features. */
export async function findWords(
  gpu: Gpu,
  allDescriptors: readonly Uint8Array<ArrayBuffer>[],
  { signal }: WorkControl = {},
): Promise<Uint32Array[]> {
  const constants = { DESCRIPTOR_LENGTH: `${DESCRIPTOR_LENGTH}f` };
  const kernel = await gpu.kernels.compute({ name: 'poses/words', constants });
  const descriptors = allDescriptors.map((bytes) => bytes.subarray(0, WORDS_PER_PHOTO * DESCRIPTOR_BYTES));
  const vocabulary = pickVocabulary(descriptors);
  const vocabularySize = vocabulary.length / DESCRIPTOR_BYTES;
  const capacity = Math.min(PHOTOS_AT_ONCE, descriptors.length) * WORDS_PER_PHOTO;
  const [handles, found] = [new HandleGroup(), [] as Uint32Array[]];
  try {
    const size = vocabulary.length + capacity * DESCRIPTOR_BYTES;
    const descriptorPool = handles.add(gpu.memory.createBuffer({ label: 'descriptors', owner: 'poses', size }));
    const words = handles.add(gpu.memory.createBuffer({ label: 'words', owner: 'poses', size: 4 * capacity }));
    gpu.device.queue.writeBuffer(descriptorPool.raw, 0, vocabulary);
    while (found.length < descriptors.length) {
      const starts = [0];
      for (const bytes of descriptors.slice(found.length, found.length + PHOTOS_AT_ONCE)) {
        gpu.device.queue.writeBuffer(descriptorPool.raw, vocabulary.length + starts.at(-1)! * DESCRIPTOR_BYTES, bytes);
        starts.push(starts.at(-1)! + bytes.length / DESCRIPTOR_BYTES);
      }
      const work = { label: 'words', total: starts.at(-1)!, firstSlice: 2 * WORDS_PER_PHOTO, signal };
      await submitSliced(gpu, work, (recorder, first, count) => {
        const bindings = { descriptorPool, words, lookup: { vocabularySize, first, count } };
        recorder.dispatch(kernel, bindings, [Math.ceil(count / 64), 1]);
      });
      const all = new Uint32Array(await gpu.read(words, 4 * work.total));
      found.push(...starts.slice(1).map((end, i) => all.slice(starts[i], end)));
    }
    return found;
  } finally {
    handles.release();
  }
}
