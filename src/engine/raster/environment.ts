import { toHalf } from '../../geometry/maths/half.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import { BRDF_TABLE_SIDE, brdfTable } from './brdf-table.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import { keyLightOf, type KeyLight } from './key-light.ts';
import { halvedPanorama, irradianceWeights, type Panorama } from './panorama.ts';

/** A panorama made ready for `shaders/raster/lighting.wesl`. */
export interface Environment {
  readonly bindings: Bindings;
  /** In the panorama's own axes. */
  readonly key: KeyLight;
  release(): void;
}

const OWNER = 'environment';
const CUBE_SIDE = 128;
/** By level of the cube. Sharp levels have many texels and need few samples; blurred ones the reverse. */
const SAMPLES = [1, 6, 48, 128, 256, 256];
/** Irradiance varies so slowly that a panorama this wide gives all of it. */
const IRRADIANCE_WIDTH = 64;
/** The widest level that is uploaded: for the cube alone, and for a backdrop. */
const [LIGHT_WIDTH, BACKDROP_WIDTH] = [1024, 4096];
const TRILINEAR = { minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' } as const;
const AROUND = { ...TRILINEAR, addressModeU: 'repeat' } as const;

export const prepareEnvironment = (gpu: Gpu): Promise<Kernel> =>
  gpu.kernels.compute({ name: 'raster/filter_environment' });

/** With `isShown`, the panorama itself stays on the GPU as well. */
export function createEnvironment(gpu: Gpu, filter: Kernel, panorama: Panorama, isShown: boolean): Environment {
  const levels = [panorama];
  // Below four rows, a level says too little about where its light comes from.
  while (levels.at(-1)!.height >= 8) levels.push(halvedPanorama(levels.at(-1)!));
  const widest = isShown ? BACKDROP_WIDTH : LIGHT_WIDTH;
  while (levels.length > 1 && Math.max(levels[0].width, levels[0].height) > widest) levels.shift();
  const [kept, passing] = [new HandleGroup(), new HandleGroup()];
  try {
    const source = (isShown ? kept : passing).add(uploadPanorama(gpu, levels));
    const reflections = kept.add(filterReflections(gpu, filter, source));
    const coarse = levels.find(({ width }) => width <= IRRADIANCE_WIDTH) ?? panorama;
    const bindings = {
      irradiance: { weights: irradianceWeights(coarse) },
      reflections: reflections.raw.createView({ dimension: 'cube' }),
      brdfTable: kept.add(uploadBrdfTable(gpu)),
      lightSampler: gpu.device.createSampler(TRILINEAR),
      backdropPanorama: isShown ? source : undefined,
      backdropSampler: gpu.device.createSampler(AROUND),
    };
    return { bindings, key: keyLightOf(coarse), release: () => kept.release() };
  } catch (error) {
    kept.release();
    throw error;
  } finally {
    passing.release();
  }
}

function uploadPanorama(gpu: Gpu, levels: readonly Panorama[]): TextureHandle {
  const texture = gpu.memory.createTexture({
    label: 'panorama',
    owner: OWNER,
    width: levels[0].width,
    height: levels[0].height,
    format: 'rgba16float',
    mipLevelCount: levels.length,
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  levels.forEach(({ width, height, rgb }, mipLevel) => {
    const halves = new Uint16Array(4 * width * height);
    for (let i = 0; i < rgb.length; i++) halves[i + Math.floor(i / 3)] = toHalf(rgb[i]);
    gpu.device.queue.writeTexture({ texture: texture.raw, mipLevel }, halves, { bytesPerRow: 8 * width }, [
      width,
      height,
    ]);
  });
  return texture;
}

function filterReflections(gpu: Gpu, filter: Kernel, panorama: TextureHandle): TextureHandle {
  const cube = gpu.memory.createTexture({
    label: 'reflections',
    owner: OWNER,
    width: CUBE_SIDE,
    height: CUBE_SIDE,
    layers: 6,
    format: 'rgba16float',
    mipLevelCount: SAMPLES.length,
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING,
  });
  const trilinear = gpu.device.createSampler(AROUND);
  try {
    gpu.submit('environment', (recorder) => {
      SAMPLES.forEach((samples, level) => {
        const lobe = { roughness: (level / (SAMPLES.length - 1)) ** 1.5, samples };
        const faces = recorder.use(cube).createView({ baseMipLevel: level, mipLevelCount: 1 });
        const groups = Math.ceil((CUBE_SIDE >> level) / 8);
        recorder.dispatch(filter, { lobe, panorama, trilinear, faces }, [groups, groups, 6]);
      });
    });
  } catch (error) {
    cube.release();
    throw error;
  }
  return cube;
}

function uploadBrdfTable(gpu: Gpu): TextureHandle {
  const side = BRDF_TABLE_SIDE;
  const texture = gpu.memory.createTexture({
    label: 'BRDF table',
    owner: OWNER,
    width: side,
    height: side,
    format: 'rg16float',
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  const halves = Uint16Array.from(brdfTable(), toHalf);
  gpu.device.queue.writeTexture({ texture: texture.raw }, halves, { bytesPerRow: 4 * side }, [side, side]);
  return texture;
}
