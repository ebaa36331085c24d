import { circleThrough, polygonArea } from '../../geometry/measure/figures.ts';
import { formatLength, formatNumber } from '../../geometry/measure/format.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { anchorInWorld, assembledAnchor, type AnchoredScene } from '../../scene/anchors.ts';
import { kindOfMeasurement, type Measurement } from './kind.ts';

export type Measure =
  | { readonly distance: number }
  | { readonly degrees: number }
  | { readonly diameter: number }
  | { readonly area: number }
  | { readonly volume: number };

type Figure = Pick<Measurement, 'kind' | 'points'>;

export function measure(within: AnchoredScene, measurement: Figure): Measure {
  const points = measurement.points.map((anchor) => assembledAnchor(within, anchor));
  const armsFrom = (corner: number): Vec3[] =>
    points.toSpliced(corner, 1).map((end) => vec3.subtract(end, points[corner]));
  switch (kindOfMeasurement(measurement)) {
    case 'distance':
      return { distance: vec3.distance(points[0], points[1]) };
    case 'angle': {
      const [a, b] = armsFrom(1);
      return { degrees: (Math.atan2(vec3.length(vec3.cross(a, b)), vec3.dot(a, b)) * 180) / Math.PI };
    }
    case 'diameter':
      return { diameter: 2 * (circleThrough(points)?.radius ?? Infinity) };
    case 'area':
      return { area: polygonArea(points) };
    case 'volume': {
      const [a, b, c] = armsFrom(0);
      return { volume: Math.abs(vec3.dot(a, vec3.cross(b, c))) };
    }
  }
}

/** Where in the world its value is written. */
export function labelPoint(within: AnchoredScene, measurement: Figure): Vec3 {
  const [kind, points] = [
    kindOfMeasurement(measurement),
    measurement.points.map((anchor) => anchorInWorld(within, anchor)),
  ];
  if (kind === 'distance' || kind === 'area') return vec3.scale(points.reduce(vec3.add), 1 / points.length);
  return points[kind === 'angle' ? 1 : 0];
}

/** Such as "1.25 m" or "90°". */
export function formatMeasurement(within: AnchoredScene, measurement: Measurement): string {
  const { scene } = within;
  const measured = measure(within, measurement);
  // A small part in metres has an area and a volume that `formatNumber` would take for rounding.
  const inPower = (value: number, power: string): string =>
    `${value < 1e-6 ? Number(value.toPrecision(4)) : formatNumber(value)} ${scene.unit ?? 'units'}${power}`;
  if ('distance' in measured) return formatLength(measured.distance, scene.unit);
  if ('diameter' in measured) return `Ø ${formatLength(measured.diameter, scene.unit)}`;
  if ('area' in measured) return inPower(measured.area, '²');
  return 'volume' in measured ? inPower(measured.volume, '³') : `${Number(measured.degrees.toFixed(1))}°`;
}
