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

/** Each file gets a transcoder of its own, since a damaged one can leave its heap unusable. */
export async function basisOpener(): Promise<(bytes: Uint8Array) => Ktx2File> {
  const { create, wasmBinary } = await loadParts();
  const transcoder = await create({ wasmBinary, printErr: () => undefined });
  transcoder.initializeBasis();
  return (bytes) => new transcoder.KTX2File(bytes);
}
