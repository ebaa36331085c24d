import { z } from 'zod';
import type { ItemKind } from '../../scene/item-kind.ts';
import { anchorSchema } from '../../scene/schema/anchor.ts';
import { id, LIMITS } from '../../scene/schema/values.ts';

const POINT_COUNTS = { diameter: [3, 3], area: [3, LIMITS.measuredPoints], volume: [4, 4] };

/**
 * Without a kind, two points give a distance, and three the angle at the second. A diameter is that of the circle through
 * three points, and an area that of their outline. A volume is kept as a corner and its three neighbours on a cube of that
 * volume, so that it follows any change of scale as the others do.
 */
const measurementSchema = z
  .object({
    id,
    /**
     * A diameter is that of the circle through three points, an area that of their outline, and a volume that of the box
     * that the last three points span from the first. Without a kind, two points give a distance and three an angle.
     */
    kind: z.enum(['diameter', 'area', 'volume']).optional(),
    points: z.array(anchorSchema).readonly(),
  })
  .refine(
    ({ kind, points: { length } }) => {
      const [least, most] = kind ? POINT_COUNTS[kind] : [2, 3];
      return length >= least && length <= most;
    },
    { path: ['points'], message: 'too few or too many for its kind' },
  )
  .readonly();

export type Measurement = z.infer<typeof measurementSchema>;

export type MeasurementKind = 'distance' | 'angle' | NonNullable<Measurement['kind']>;

export const kindOfMeasurement = ({ kind, points }: Pick<Measurement, 'kind' | 'points'>): MeasurementKind =>
  kind ?? (points.length === 2 ? 'distance' : 'angle');

export const MEASUREMENT_NAMES: Readonly<Record<MeasurementKind, string>> = {
  distance: 'Distance',
  angle: 'Angle',
  diameter: 'Diameter',
  area: 'Area',
  volume: 'Volume',
};

export const MEASUREMENTS: ItemKind<Measurement> = {
  schema: measurementSchema,
  noun: 'measurement',
  most: LIMITS.itemsOfAKind,
  nameOf: (measurement) => MEASUREMENT_NAMES[kindOfMeasurement(measurement)],
  anchors: { of: ({ points }) => points, patch: (points) => ({ points }) },
};
