import linked from 'virtual:linked-shaders';
import { KernelCompileError } from './errors.ts';

/** A file of `shaders/`, specialised. */
export interface ShaderVariant {
  /** Its path without the extension: "splats/project". */
  readonly name: string;
  /** For `@if(NAME)`. Those left out are false. */
  readonly conditions?: Readonly<Record<string, boolean>>;
  /** For `import constants::NAME`. A string is WGSL: "4u". */
  readonly constants?: Readonly<Record<string, number | string>>;
}

interface LinkedShader {
  readonly conditions: readonly string[];
  /** Further conditions of the file, which are false in all its variants. */
  readonly unlinked: readonly string[];
  /** The numbers of each variant's declarations. Bit `n` of a variant's index is the `n`th condition. */
  readonly variants: readonly (readonly number[])[];
}

/** The kernels that were linked when the app was built. */
export interface LinkedShaders {
  /** WGSL, with `$NAME` where a constant's value goes. */
  readonly declarations: readonly string[];
  readonly shaders: Readonly<Record<string, LinkedShader>>;
}

/** Resolves a shader's imports and conditions into plain WGSL. It fetches the linker only for one that the build did not link. */
export async function linkShader(variant: ShaderVariant): Promise<string> {
  const { name, conditions = {}, constants = {} } = variant;
  const shader = Object.hasOwn(linked.shaders, name) ? linked.shaders[name] : undefined;
  if (!shader || shader.unlinked.some((condition) => conditions[condition]))
    return (await import('./linker.ts')).linkInPage(variant);
  const index = shader.conditions.reduce((bits, condition, bit) => bits | (conditions[condition] ? 1 << bit : 0), 0);
  const code = shader.variants[index].map((number) => linked.declarations[number]).join('\n');
  return code.replace(/\$(\w+)/g, (_, constant: string) => {
    if (constant in constants) return String(constants[constant]);
    throw new KernelCompileError(`shaders/${name}.wesl does not link: it needs the constant ${constant}`);
  });
}
