import type { PixelRect } from '../../geometry/cameras/camera.ts';
import type { Size } from '../../geometry/pictures/raster-image.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import { OWNER } from './request.ts';

/** Without its border. */
export interface AtlasPlace extends PixelRect {
  readonly layer: number;
  /** The mip level of the picture that it holds. */
  readonly level: number;
}

/** WebGPU has no arrays of bindings, so all the pictures of a scene are copied into the layers of one texture. */
export interface Atlas {
  readonly places: ReadonlyMap<TextureHandle, AtlasPlace>;
  readonly bindings: Bindings;
  release(): void;
}

const BORDER = 1;
const MAX_SIDE = 8192;
/** 768 MB. Beyond it, the largest pictures are halved. */
const MAX_TEXELS = 192 * 2 ** 20;

/** Shelves of pictures, the tallest first. */
export function packAtlas(
  sizes: readonly Size[],
  maxTexels: number = MAX_TEXELS,
): Size & { layers: number; places: AtlasPlace[] } {
  for (let longest = MAX_SIDE - 2 * BORDER; ; longest = Math.floor(longest / 2)) {
    const boxes = sizes.map((size, index) => {
      let level = 0;
      while (Math.max(size.width, size.height) >> level > longest) level++;
      const [width, height] = [size.width, size.height].map((side) => Math.max(1, side >> level) + 2 * BORDER);
      return { index, level, width, height };
    });
    const texels = boxes.reduce((sum, { width, height }) => sum + width * height, 0);
    const widest = boxes.reduce((most, { width }) => Math.max(most, width), 1);
    const width = Math.min(Math.ceil(Math.sqrt(texels) / widest) || 1, Math.floor(MAX_SIDE / widest)) * widest;
    const places: AtlasPlace[] = [];
    let [x, y, layer, shelfEnd, height] = [0, 0, 0, 0, 1];
    for (const box of boxes.toSorted((a, b) => b.height - a.height)) {
      if (x + box.width > width) [x, y] = [0, shelfEnd];
      if (y + box.height > MAX_SIDE) [x, y, shelfEnd, layer] = [0, 0, 0, layer + 1];
      const inner = { width: box.width - 2 * BORDER, height: box.height - 2 * BORDER };
      places[box.index] = { x: x + BORDER, y: y + BORDER, ...inner, layer, level: box.level };
      x += box.width;
      shelfEnd = Math.max(shelfEnd, y + box.height);
      height = Math.max(height, shelfEnd);
    }
    if (width * height * (layer + 1) <= maxTexels || longest === 1) return { width, height, layers: layer + 1, places };
  }
}

/** The caller may release the textures at any time after the call. */
export async function createAtlas(gpu: Gpu, textures: readonly TextureHandle[]): Promise<Atlas> {
  const held = new HandleGroup();
  try {
    const { places, ...shape } = packAtlas(textures.map((texture) => held.add(texture.retain()).raw));
    const kernel = textures.length > 0 ? await gpu.kernels.compute({ name: 'trace/fill_atlas' }) : undefined;
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING;
    const texture = held.add(
      gpu.memory.createTexture({ label: 'texture atlas', owner: OWNER, ...shape, format: 'rgba8unorm', usage }),
    );
    const atlas = texture.raw.createView({ dimension: '2d-array' });
    for (const [index, source] of textures.entries()) {
      const { x, y, width, height, layer, level } = places[index];
      const entry = { corner: [x - BORDER, y - BORDER], layer, level, srgb: source.raw.format.endsWith('srgb') };
      const [across, down] = [width, height].map((side) => Math.ceil((side + 2 * BORDER) / 8));
      gpu.submit('texture atlas', (recorder) => recorder.dispatch(kernel!, { entry, source, atlas }, [across, down]));
    }
    texture.retain();
    return {
      places: new Map(textures.map((source, index) => [source, places[index]])),
      bindings: {
        textureAtlas: atlas,
        atlasSampler: gpu.device.createSampler({ minFilter: 'linear', magFilter: 'linear' }),
      },
      release: () => texture.release(),
    };
  } finally {
    held.release();
  }
}
