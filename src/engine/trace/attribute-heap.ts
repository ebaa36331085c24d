import { halvesPerRow } from '../../geometry/splats/pack-splats.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import { InvalidSizeError } from '../gpu/errors.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { StructFields } from '../gpu/struct-layout.ts';
import type { GeometryBuffers } from '../raster/geometry-buffers.ts';
import { OWNER } from './request.ts';
import { sameItems, type SplatInstance } from './traced-instances.ts';

const ABSENT = 0xffffffff;

/** Copies of many buffers, end to end in one binding. */
class Heap {
  readonly #gpu: Gpu;
  readonly #label: string;
  #offsets = new Map<BufferHandle, number>();
  #buffer: BufferHandle | undefined;

  constructor(gpu: Gpu, label: string) {
    this.#gpu = gpu;
    this.#label = label;
  }

  get buffer(): BufferHandle | undefined {
    return this.#buffer;
  }

  /** Unless the list has changed, only those in `rewritten` are copied again. */
  hold(sources: readonly BufferHandle[], rewritten: ReadonlySet<BufferHandle | undefined> = new Set()): void {
    const { memory } = this.#gpu;
    const isNew = !this.#buffer || !sameItems(sources, [...this.#offsets.keys()]);
    if (isNew) {
      this.release();
      let size = 0;
      this.#offsets = new Map(sources.map((source) => [source, (size += source.size) - source.size]));
      if (size > memory.maxBindingSize) {
        throw new InvalidSizeError(
          `The scene's ${this.#label} take ${size} bytes, and this GPU's maxStorageBufferBindingSize is ${memory.maxBindingSize}`,
        );
      }
      this.#buffer = memory.createBuffer({ label: this.#label, owner: OWNER, size: Math.max(16, size) });
    }
    this.#gpu.submit(this.#label, (recorder) => {
      for (const [source, offset] of this.#offsets) {
        if (isNew || rewritten.has(source)) recorder.copy(source, this.#buffer!, source.size, 0, offset);
      }
    });
  }

  firstWord(source: BufferHandle | undefined): number {
    const offset = source && this.#offsets.get(source);
    return offset === undefined ? ABSENT : offset / 4;
  }

  release(): void {
    this.#buffer?.release();
    this.#buffer = undefined;
  }
}

const NO_ATTRIBUTES = {
  ...Object.fromEntries(['indices', 'normals', 'firstUvs', 'secondUvs', 'positions'].map((name) => [name, ABSENT])),
  vertexCount: 0,
  elementCount: 1,
  steps: 1,
  shQuad: 0,
  shQuadsPerRow: 0,
  hasPalette: false,
};

/** The vertex attributes and splat colours of a whole scene, in two bindings. */
export class AttributeHeap {
  readonly #gpu: Gpu;
  readonly #words: Heap;
  readonly #harmonics: Heap;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#words = new Heap(gpu, 'vertex attributes');
    this.#harmonics = new Heap(gpu, 'splat harmonics');
  }

  get bindings(): Bindings {
    return { attributeWords: this.#words.buffer, storedSh: this.#harmonics.buffer };
  }

  /** Only `emitters` keep their positions. Splats whose harmonics do not fit one binding keep their base colours. */
  hold(
    meshes: readonly GeometryBuffers[],
    emitters: readonly GeometryBuffers[],
    splats: readonly SplatInstance[],
  ): void {
    const words = new Set([
      ...meshes.flatMap(({ indices, normals, colors, uvs = [] }) => [indices, normals, colors, ...uvs]),
      ...emitters.map(({ positions }) => positions),
      ...splats.map(({ page }) => page.storedShapes),
    ]);
    const posed = meshes.flatMap(({ revision, normals, positions }) =>
      revision === undefined ? [] : [normals, positions],
    );
    this.#words.hold(
      [...words].filter((buffer) => buffer !== undefined),
      new Set(posed),
    );
    const harmonics = [...new Set(splats.flatMap(({ splats: set, page }) => (set.shDegree > 0 ? page.storedSh : [])))];
    const bytes = harmonics.reduce((sum, { size }) => sum + size, 0);
    this.#harmonics.hold(bytes <= this.#gpu.memory.maxBindingSize ? harmonics : []);
  }

  /** The fields of a `Placement` that say where a mesh's attributes are. */
  meshFields({
    kind,
    firstElement = 0,
    indices,
    normals,
    colors,
    uvs,
    positions,
    vertexCount,
    elementCount,
    steps = 1,
  }: GeometryBuffers): StructFields {
    const words = this.#words;
    return {
      ...NO_ATTRIBUTES,
      indices: words.firstWord(indices) + (kind === 'lines' ? 2 : 3) * firstElement,
      normals: words.firstWord(normals),
      colors: words.firstWord(colors),
      positions: words.firstWord(positions),
      firstUvs: words.firstWord(uvs?.[0]),
      secondUvs: words.firstWord(uvs?.at(-1)),
      vertexCount,
      elementCount,
      steps,
    };
  }

  splatFields({ splats: { shDegree, hasPalette }, page }: SplatInstance): StructFields {
    const shWord = this.#harmonics.firstWord(page.storedSh);
    const harmonics = shWord === ABSENT ? undefined : { shQuad: shWord / 4, shQuadsPerRow: halvesPerRow(shDegree) / 8 };
    return { ...NO_ATTRIBUTES, colors: this.#words.firstWord(page.storedShapes), hasPalette, ...harmonics };
  }

  release(): void {
    this.#words.release();
    this.#harmonics.release();
  }
}
