import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle } from '../gpu/handle.ts';

/** These two are as in `shaders/raster/sheen.wesl`. */
const SIDE = 24;
const LEAST_ROUGHNESS = 0.07;
/** Directions of light, by their height and around half a circle. */
const [HEIGHTS, TURNS] = [32, 12];

let table: Float32Array<ArrayBuffer> | undefined;

/** Smith's lambda, by the fit of Conty Estevez and Kulla. */
function masking(alpha: number, cosine: number): number {
  const mix = (rough: number, smooth: number): number => rough + (smooth - rough) * (1 - alpha) ** 2;
  const logarithm = (x: number): number =>
    mix(21.5473, 25.3245) / (1 + mix(3.82987, 3.32435) * x ** mix(0.19823, 0.16801)) +
    mix(-1.9776, -1.27393) * x +
    mix(-4.32054, -4.85967);
  return Math.exp(cosine < 0.5 ? logarithm(cosine) : 2 * logarithm(0.5) - logarithm(1 - cosine));
}

/** The share of even light that white fibres reflect towards an eye at this cosine. */
function albedo(roughness: number, toEye: number): number {
  const alpha = Math.max(roughness, LEAST_ROUGHNESS) ** 2;
  const eyeMasking = masking(alpha, toEye);
  let sum = 0;
  for (let height = 0; height < HEIGHTS; height++) {
    // The steps are finest at the horizon, where a smooth sheen takes all its light.
    const root = (height + 0.5) / HEIGHTS;
    const toLight = root * root;
    const weight = (2 * root) / (4 * toEye * (1 + eyeMasking + masking(alpha, toLight)));
    const level = Math.sqrt((1 - toEye * toEye) * (1 - toLight * toLight));
    for (let turn = 0; turn < TURNS; turn++) {
      const between = toEye * toLight + level * Math.cos((Math.PI * (turn + 0.5)) / TURNS);
      const halfSine2 = Math.max(0, 1 - (toEye + toLight) ** 2 / (2 + 2 * between));
      sum += weight * halfSine2 ** (0.5 / alpha);
    }
  }
  return ((2 + 1 / alpha) * sum) / (HEIGHTS * TURNS);
}

/** The uniform `sheenTable`. Its values are worked out when the first material with sheen needs them. */
export function uploadSheenTable(gpu: Gpu, owner: string): BufferHandle {
  table ??= Float32Array.from({ length: SIDE * SIDE }, (_, at) =>
    albedo(Math.floor(at / SIDE) / (SIDE - 1), Math.max(1e-3, ((at % SIDE) / (SIDE - 1)) ** 2)),
  );
  const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
  return gpu.memory.upload({ label: 'sheen table', owner, usage }, table);
}
