import { link } from 'wesl';
import { KernelCompileError } from './errors.ts';
import type { ShaderVariant } from './shader-source.ts';

/** What draws a frame. These import none of the others. */
const frameShaders = import.meta.glob<string>('./{frame,gpu,primitives,raster,splats}/**/*.wesl', {
  base: '../../../shaders',
  query: '?raw',
  import: 'default',
  eager: true,
});

export async function linkInPage({ name, conditions = {}, constants = {} }: ShaderVariant): Promise<string> {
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
