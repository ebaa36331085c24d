import { link } from 'wesl';
import { KernelCompileError } from './errors.ts';

/** What draws a frame. These import none of the others. */
const frameShaders = import.meta.glob<string>('./{frame,gpu,primitives,raster,splats}/**/*.wesl', {
  base: '../../../shaders',
  query: '?raw',
  import: 'default',
  eager: true,
});

/** A file of `shaders/`, specialised. */
export interface ShaderVariant {
  /** Its path without the extension: "splats/project". */
  readonly name: string;
  /** For `@if(NAME)`. Those left out are false. */
  readonly conditions?: Readonly<Record<string, boolean>>;
  /** For `import constants::NAME`. A string is WGSL: "4u". */
  readonly constants?: Readonly<Record<string, number | string>>;
}

/** Resolves a shader's imports and conditions into plain WGSL. */
export async function linkShader({ name, conditions = {}, constants = {} }: ShaderVariant): Promise<string> {
  const rootModuleName = `./${name}.wesl`;
  const later = rootModuleName in frameShaders ? {} : (await import('./later-shaders.ts')).LATER_SHADERS;
  try {
    return (
      await link({
        weslSrc: { ...frameShaders, ...later },
        rootModuleName,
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
