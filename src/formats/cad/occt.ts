/** Open CASCADE, as occt-import-js wraps it. It reads exact surfaces and turns them into triangles. */
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { loadOnce, loadWasm } from '../wasm.ts';

export interface CadNode {
  readonly name: string;
  /** Indices of solids. */
  readonly meshes: readonly number[];
  readonly children: readonly CadNode[];
}

/** A solid or a loose shell, in millimetres and at its place in the whole assembly. Colours are linear. */
export interface CadSolid {
  readonly name: string;
  readonly color?: Vec3;
  /** Each with its range of triangles, and with vertices of its own. */
  readonly brep_faces: readonly { readonly first: number; readonly last: number; readonly color: Vec3 | null }[];
  readonly attributes: { readonly position: { array: number[] }; readonly normal?: { array: number[] } };
  readonly index: { readonly array: number[] };
  /** Takes it to its place, if the decoder did not see the assembly. */
  readonly placing?: Mat4;
}

export interface CadScene {
  readonly root: CadNode;
  readonly meshes: readonly CadSolid[];
  /** Open CASCADE passed over entities that it could not make sense of. */
  readonly hasErrors: boolean;
}

export interface Tolerance {
  /** How far a triangle may lie from the true surface, in millimetres or as a share of the mean side of the model's box. */
  readonly distance: number;
  readonly isShare: boolean;
  /** How far a curve may turn from one edge to the next. This keeps small holes round. */
  readonly radians: number;
}

interface Occt {
  ReadFile(format: string, bytes: Uint8Array, parameters: object): { success: boolean } & Omit<CadScene, 'hasErrors'>;
}

type Print = (line: string) => void;
type Factory = (options: { wasmBinary: ArrayBuffer | Uint8Array; print: Print; printErr: Print }) => Promise<Occt>;

/** Its licence lets users replace it, so a build keeps it in the app's folder `occt/`, for the command line too. */
const loadLibrary = loadOnce(async (): Promise<[{ default: unknown }, ArrayBuffer | Uint8Array]> => {
  const specifier = 'occt-import-js/dist/occt-import-js.wasm';
  if (!import.meta.env.PROD) {
    const served = async (): Promise<{ default: string }> => ({ default: `/node_modules/${specifier}` });
    return Promise.all([import('virtual:occt-import-js'), loadWasm(specifier, served)]);
  }
  const folder = import.meta.env.SSR ? '../app/occt/' : '../occt/';
  const [script, wasm] = ['js', 'wasm'].map((ending) => new URL(folder + `occt-import-js.${ending}`, import.meta.url));
  return Promise.all([
    import(/* @vite-ignore */ script.href),
    import.meta.env.SSR
      ? process.getBuiltinModule('node:fs/promises').readFile(wasm)
      : loadWasm(specifier, async () => ({ default: wasm.href })),
  ]);
});

interface Instance {
  readonly occt: Occt;
  readonly log: { hasErrors: boolean };
}

async function start(): Promise<Instance> {
  const [script, wasmBinary] = await loadLibrary();
  const log = { hasErrors: false };
  const print: Print = (line) => void (log.hasErrors ||= /\bERR\b/.test(line));
  return { occt: await (script.default as Factory)({ wasmBinary, print, printErr: print }), log };
}

let ready: Instance | undefined;

/** Returns undefined if the file cannot be read. After a trap the heap may be damaged, so that instance is not used again. */
export async function tessellate(
  format: 'step' | 'iges',
  bytes: Uint8Array,
  { distance, isShare, radians }: Tolerance,
): Promise<CadScene | undefined> {
  const instance = ready ?? (await start());
  ready = undefined;
  instance.log.hasErrors = false;
  try {
    const { success, ...scene } = instance.occt.ReadFile(format, bytes, {
      linearUnit: 'millimeter',
      linearDeflectionType: isShare ? 'bounding_box_ratio' : 'absolute_value',
      linearDeflection: distance,
      angularDeflection: radians,
    });
    ready = instance;
    return success ? { ...scene, ...instance.log } : undefined;
  } catch {
    return undefined;
  }
}
