import { link } from 'wesl';
import { KernelCompileError } from './errors.ts';

const files = import.meta.glob<string>('./**/*.wesl', {
  base: '../../../shaders',
  query: '?raw',
  import: 'default',
  eager: true,
});

/** A file of `shaders/`, specialised. */
export interface ShaderVariant {
  /** Its path without the extension: "splats/blend". */
  readonly name: string;
  /** For `@if(NAME)`. Those left out are false. */
  readonly conditions?: Readonly<Record<string, boolean>>;
  /** For `import constants::NAME`. A string is WGSL: "4u". */
  readonly constants?: Readonly<Record<string, number | string>>;
}

/** Resolves a shader's imports and conditions into plain WGSL. */
export async function linkShader({ name, conditions = {}, constants = {} }: ShaderVariant): Promise<string> {
  try {
    return (
      await link({
        weslSrc: files,
        rootModuleName: `./${name}.wesl`,
        conditions,
        constants,
        keepComments: false,
        sourceMap: false,
      })
    ).dest;
  } catch (error) {
    throw new KernelCompileError(`shaders/${name}.wesl does not link: ${String(error)}`, { cause: error });
  }
}
