/** Binomial's Basis Universal transcoder, as three.js ships it. */
/* oxlint-disable no-restricted-imports -- two files that the package carries, and none of three.js itself */
import script from 'three/examples/jsm/libs/basis/basis_transcoder.js?raw';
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

const loadParts = loadOnce(async () => ({
  // It is a classic script, which cannot be imported. With `process` hidden it does not reach for Node's `require`.
  // oxlint-disable-next-line no-new-func, typescript/no-implied-eval
  create: (new Function('process', `${script}; return BASIS;`) as () => Factory)(),
  wasmBinary: await loadWasm(
    'three/examples/jsm/libs/basis/basis_transcoder.wasm',
    () => import('three/examples/jsm/libs/basis/basis_transcoder.wasm?url'),
  ),
}));

let ready: Transcoder | undefined;

/** Gives `read` the opened file. Nothing, if the transcoder traps on it; its heap may be damaged then, so it is not used again. */
export async function withKtx2File<T>(bytes: Uint8Array, read: (file: Ktx2File) => T): Promise<T | undefined> {
  const { create, wasmBinary } = await loadParts();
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
