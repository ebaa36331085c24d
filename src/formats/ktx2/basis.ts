/** Binomial's Basis Universal transcoder, as three.js ships it. */
/* oxlint-disable no-restricted-imports -- a file that the package carries, and none of three.js itself */
import createTranscoder from 'virtual:basis-transcoder';
import { loadOnce, loadWasm } from '../wasm.ts';

/** Levels, layers and faces count from 0; a channel of -1 takes the default. */
export interface Ktx2File {
  isValid(): boolean;
  startTranscoding(): boolean;
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
  transcodeImage(
    target: Uint8Array,
    level: number,
    layer: number,
    face: number,
    format: number,
    alphaAsColor: number,
    firstChannel: number,
    secondChannel: number,
  ): boolean;
  close(): void;
  delete(): void;
}

interface Transcoder {
  initializeBasis(): void;
  readonly KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

type Factory = (options: { wasmBinary: ArrayBuffer; printErr(): void }) => Promise<Transcoder>;

const create = createTranscoder as Factory;

const loadBinary = loadOnce(() =>
  loadWasm(
    'three/examples/jsm/libs/basis/basis_transcoder.wasm',
    () => import('three/examples/jsm/libs/basis/basis_transcoder.wasm?url'),
  ),
);

let ready: Transcoder | undefined;

/** Gives `read` the opened file. Nothing, if the transcoder traps on it; its heap may be damaged then, so it is not used again. */
export async function withKtx2File<T>(bytes: Uint8Array, read: (file: Ktx2File) => T): Promise<T | undefined> {
  const wasmBinary = await loadBinary();
  const transcoder = ready ?? (await create({ wasmBinary, printErr: () => undefined }));
  ready = undefined;
  try {
    transcoder.initializeBasis();
    const file = new transcoder.KTX2File(bytes);
    const result = read(file);
    file.close();
    file.delete();
    ready = transcoder;
    return result;
  } catch {
    return undefined;
  }
}
