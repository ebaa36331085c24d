/** How an object's points are coloured and shaded. */
import type { Vec3 } from '../maths/vec3.ts';
import type { Primitive } from '../meshes/mesh.ts';

export const POINT_COLORINGS = ['rgb', 'height', 'intensity', 'class'] as const;
export type PointColoring = (typeof POINT_COLORINGS)[number];

export interface PointLook {
  /** By default a cloud's own colours, or without those its intensity. */
  readonly coloring?: PointColoring;
  /** Darkens points that lie behind their neighbours on screen. By default it is on for points without colours or normals. */
  readonly eyeDome?: boolean;
}

/** Which of a primitive's optional values points have. */
export type PointValues = Partial<
  Record<keyof Pick<Primitive, 'colors' | 'normals' | 'intensities' | 'classes'>, unknown>
>;

export function canColor({ intensities, classes }: PointValues, coloring: PointColoring): boolean {
  return coloring === 'intensity' ? !!intensities : coloring !== 'class' || !!classes;
}

/** With the defaults filled in. A colouring that the points have no values for gives way to the default. */
export function lookOf(values: PointValues, { coloring, eyeDome }: PointLook = {}): Required<PointLook> {
  const usual = values.colors || !values.intensities ? 'rgb' : 'intensity';
  const shown = coloring && canColor(values, coloring) ? coloring : usual;
  return { coloring: shown, eyeDome: eyeDome ?? !(values.normals || (values.colors && shown === 'rgb')) };
}

/** From low to high, in display colours. */
export const HEIGHT_RAMP: readonly Vec3[] = [
  [0.2, 0.3, 0.8],
  [0.15, 0.7, 0.75],
  [0.45, 0.8, 0.35],
  [0.95, 0.8, 0.25],
  [0.9, 0.3, 0.2],
];

/** The weakest returns must still show against a dark background. */
export const INTENSITY_RAMP: readonly Vec3[] = [
  [0.25, 0.25, 0.25],
  [1, 1, 1],
];

const NAMED_CLASSES: Partial<Record<number, readonly [name: string, color: Vec3]>> = {
  0: ['Never classified', [0.55, 0.55, 0.55]],
  1: ['Unclassified', [0.75, 0.75, 0.75]],
  2: ['Ground', [0.66, 0.48, 0.28]],
  3: ['Low vegetation', [0.65, 0.85, 0.4]],
  4: ['Medium vegetation', [0.35, 0.72, 0.3]],
  5: ['High vegetation', [0.13, 0.52, 0.22]],
  6: ['Building', [0.92, 0.4, 0.27]],
  7: ['Low noise', [0.95, 0.3, 0.85]],
  9: ['Water', [0.22, 0.5, 0.95]],
  10: ['Rail', [0.55, 0.38, 0.68]],
  11: ['Road', [0.4, 0.42, 0.48]],
  13: ['Guard wire', [0.98, 0.75, 0.3]],
  14: ['Conductor', [1, 0.92, 0.25]],
  15: ['Transmission tower', [0.8, 0.62, 0.1]],
  16: ['Wire connector', [0.95, 0.85, 0.6]],
  17: ['Bridge deck', [0.45, 0.78, 0.82]],
  18: ['High noise', [0.75, 0.2, 0.65]],
};

/** The standard classes of LAS. Any other gets a hue a golden angle from the one before. */
export function describeClass(code: number): { name: string; color: Vec3 } {
  const channel = (third: number): number => 0.62 + 0.3 * Math.cos(2.4 * code + (2 * Math.PI * third) / 3);
  const [name, color] = NAMED_CLASSES[code] ?? [`Class ${code}`, [channel(0), channel(1), channel(2)]];
  return { name, color };
}
