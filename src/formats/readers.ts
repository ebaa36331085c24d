import type { Reader } from './reader.ts';
import type { Format } from './sniff.ts';

/** Each is fetched when a file first needs it; some bring large decoders along. */
export const READERS: Record<Exclude<Format, 'zip'> | '3mf' | 'picture', () => Promise<Reader>> = {
  '3mf': async () => (await import('./3mf/read.ts')).read3mf,
  e57: async () => (await import('./e57/read.ts')).readE57,
  fbx: async () => (await import('./fbx/read.ts')).readFbx,
  gltf: async () => (await import('./gltf/read.ts')).readGltf,
  hair: async () => (await import('./hair/read.ts')).readHair,
  iges: async () => (await import('./cad/read.ts')).readIges,
  ksplat: async () => (await import('./ksplat/read.ts')).readKsplat,
  las: async () => (await import('./las/read.ts')).readLas,
  obj: async () => (await import('./obj/read.ts')).readObj,
  pcd: async () => (await import('./pcd/read.ts')).readPcd,
  picture: async () => (await import('./picture/read.ts')).readPicture,
  ply: async () => (await import('./ply/read.ts')).readPly,
  sog: async () => (await import('./sog/read.ts')).readSog,
  'sog-levels': async () => (await import('./sog/read.ts')).readSogLevels,
  splat: async () => (await import('./splat/read.ts')).readSplat,
  spz: async () => (await import('./spz/read.ts')).readSpz,
  step: async () => (await import('./cad/read.ts')).readStep,
  stl: async () => (await import('./stl/read.ts')).readStl,
  usd: async () => (await import('./usd/read.ts')).readUsd,
  usdz: async () => (await import('./usd/read.ts')).readUsdz,
  xyz: async () => (await import('./xyz/read.ts')).readXyz,
};
