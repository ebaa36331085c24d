import { HEAT_RAMP } from '../../geometry/pictures/heat-ramp.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { BufferHandle, TextureHandle } from '../gpu/handle.ts';
import type { Recorder } from '../gpu/recorder.ts';
import { prepareReduce } from '../primitives/reduce.ts';
import { tileGrid } from '../splats/tiles.ts';

const PLANES = ['listed', 'visited', 'blended'] as const;

export type HeatMapPlane = (typeof PLANES)[number];

export interface HeatMapArguments {
  readonly plane: HeatMapPlane;
  readonly tileCounts: BufferHandle;
  readonly picture: TextureHandle;
  readonly tinted: TextureHandle;
}

/** The promise gives the count at the hot end of the ramp. */
export type DrawHeatMap = (recorder: Recorder, heatMap: HeatMapArguments) => Promise<number>;

export async function prepareHeatMap(gpu: Gpu): Promise<DrawHeatMap> {
  const [findLargest, tint] = await Promise.all([
    prepareReduce(gpu, { operation: 'max', type: 'u32' }),
    gpu.kernels.compute({ name: 'frame/heat_map', constants: { RAMP_STOPS: `${HEAT_RAMP.length}u` } }),
  ]);
  return (recorder, { plane, tileCounts, picture, tinted }) => {
    recorder.stage('heat map');
    const { columns, rows } = tileGrid(picture.raw);
    const firstCount = PLANES.indexOf(plane) * columns * rows;
    const largestCount = recorder.scratch('largest tile count', 4);
    findLargest(recorder, {
      input: tileCounts,
      count: columns * rows,
      firstWord: firstCount,
      result: { buffer: largestCount, index: 0 },
    });
    const heatMap = { ramp: HEAT_RAMP, firstCount, tilesPerRow: columns };
    recorder.dispatch(tint, { heatMap, tileCounts, largestCount, picture, tinted }, [columns, rows]);
    return recorder.read(largestCount, 4).then((bytes) => new Uint32Array(bytes)[0]);
  };
}
