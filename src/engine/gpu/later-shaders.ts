/** The shaders that no plain frame needs. The page fetches them when one is first compiled. */
export const LATER_SHADERS: Record<string, string> = import.meta.glob<string>(
  ['./**/*.wesl', '!./{frame,gpu,primitives,raster,splats}/**'],
  { base: '../../../shaders', query: '?raw', import: 'default', eager: true },
);
