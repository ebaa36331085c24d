/** Points are scattered into buffers of pixels by a compute shader, which is many times faster than a triangle for each. */
import { rampColor } from '../../geometry/pictures/heat-ramp.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import {
  describeClass,
  HEIGHT_RAMP,
  INTENSITY_RAMP,
  lookOf,
  type PointColoring,
} from '../../geometry/points/point-look.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { workgroupRows } from '../gpu/recorder.ts';
import type { PointDraw } from '../raster/draw-list.ts';
import { coverPicture, type Drawing } from '../raster/encode-draws.ts';
import type { MeshObject } from '../raster/mesh-view.ts';
import { colorStage, DEPTH_FORMAT, MULTISAMPLED } from '../raster/pipelines.ts';
import { heightRange } from './height-range.ts';

/** Scatters the points, and returns what puts them into the render pass of the meshes. */
export type DrawPoints = (drawing: Drawing, draws: readonly PointDraw[]) => (pass: GPURenderPassEncoder) => void;

/** As in `shaders/points/scatter.wesl`. */
const THREADS = 128;
const COLORINGS: Record<PointColoring, number> = { rgb: 0, height: 1, intensity: 2, class: 2 };

function paletteOf(colorOf: (entry: number) => Vec3): { words: number[][] } {
  const word = (entry: number): number =>
    colorOf(entry).reduceRight((all, value) => 256 * all + Math.round(255 * value), 0);
  return { words: Array.from({ length: 64 }, (_, row) => [0, 1, 2, 3].map((i) => word(4 * row + i))) };
}

const PALETTES = {
  rgb: { words: [] },
  height: paletteOf((entry) => rampColor(HEIGHT_RAMP, entry / 255)),
  intensity: paletteOf((entry) => rampColor(INTENSITY_RAMP, entry / 255)),
  class: paletteOf((entry) => describeClass(entry).color),
};

function bindingsOf(
  { camera }: Drawing,
  { piece, material, object, firstInstance, elementCount }: PointDraw,
  ranges: Map<MeshObject, readonly number[]>,
): Bindings & { cloud: object } {
  const { coloring, eyeDome } = lookOf(piece.shape, object.points);
  if (coloring === 'height' && !ranges.has(object)) ranges.set(object, heightRange(object));
  const [low, high] = ranges.get(object) ?? [0, 0];
  const [left, right] = object.columnsPx ?? [0, camera.width];
  const { colors, intensities, classes } = piece.vertices.resources;
  return {
    ...piece.vertices.resources,
    ...material.bindings.resources,
    ...(material.factors && { material: material.factors }),
    // The kernel has no storage binding to spare for these.
    colors: { rgb: colors, height: colors, intensity: intensities, class: classes }[coloring],
    pointPalette: PALETTES[coloring],
    cloud: {
      count: elementCount,
      firstInstance,
      coloring: COLORINGS[coloring],
      eyeDome,
      columnsPx: [left, right - 1],
      heights: [low - camera.worldFromView[13], high > low ? 1 / (high - low) : 0],
    },
  };
}

export async function preparePoints(gpu: Gpu): Promise<DrawPoints> {
  const [scatter, show] = await Promise.all([
    gpu.kernels.compute({ name: 'points/scatter' }),
    gpu.kernels.render({
      ...MULTISAMPLED,
      name: 'points/show',
      fragment: colorStage(),
      depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'greater' },
    }),
  ]);
  return (drawing, draws) => {
    const { recorder, camera, shared } = drawing;
    recorder.stage('points');
    const bytes = 4 * camera.width * camera.height;
    const [pointDepths, pointPaints] = ['depths of points', 'colours of points'].map((label) =>
      recorder.scratch(label, bytes),
    );
    for (const buffer of [pointDepths, pointPaints]) recorder.clear(buffer, 0, bytes);
    const ranges = new Map<MeshObject, readonly number[]>();
    const bindings = draws.map((draw) => ({
      ...shared,
      ...bindingsOf(drawing, draw, ranges),
      pointDepths,
      pointPaints,
    }));
    for (const paints of [false, true]) {
      draws.forEach(({ elementCount, instanceCount }, i) => {
        const rows = workgroupRows(Math.ceil(elementCount / THREADS));
        recorder.dispatch(scatter, { ...bindings[i], cloud: { ...bindings[i].cloud, paints } }, [
          ...rows,
          instanceCount,
        ]);
      });
    }
    return (pass) => coverPicture(drawing, pass, show, { scatteredDepths: pointDepths, scatteredPaints: pointPaints });
  };
}
