import { useEffect, useMemo, useRef, useState, type PointerEvent, type ReactNode } from 'react';
import { clamp } from '../../geometry/maths/clamp.ts';
import { SLICE_AXES, sliceOf, valueAt, type Axis } from '../../ops/field/slices.ts';
import type { FieldAnalysis } from '../../workbench/spectrum/field.ts';
import { short } from '../spectrum/probe.ts';
import { Fields } from '../widgets/fields.tsx';
import { DISTANCE_COLORS, paintSlice } from './paint-slice.ts';

export const AXIS_NAMES = ['x', 'y', 'z'] as const;
const GRADIENT = `linear-gradient(to top, ${DISTANCE_COLORS.map((color) => `rgb(${color.join(' ')})`).join(', ')})`;

/** One plane of the distance field itself, in the axes and units of the model's file. */
export function SlicePane({ field, axis }: { field: FieldAnalysis; axis: Axis }): ReactNode {
  const { size, origin, voxelSize, distances } = field;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [plane, setPlane] = useState(size[axis] / 2);
  const [pointed, setPointed] = useState<number>();
  const slice = useMemo(() => sliceOf(field, distances, axis, plane), [field, distances, axis, plane]);
  // The same for every slice, so that colours can be compared between them.
  const range = useMemo(
    () => Number((-distances.reduce((least, value) => Math.min(least, value), -4 * voxelSize)).toPrecision(2)),
    [distances, voxelSize],
  );

  useEffect(() => {
    const element = canvas.current!;
    const observer = new ResizeObserver(([{ contentRect: room }]) => {
      const fit = Math.min(room.width / (slice.width - 1), room.height / (slice.height - 1));
      const image = paintSlice(slice, range, voxelSize, Math.max(0.2, fit * devicePixelRatio));
      [element.width, element.height] = [image.width, image.height];
      element.style.width = `${image.width / devicePixelRatio}px`;
      element.getContext('2d')!.putImageData(image, 0, 0);
    });
    observer.observe(element.parentElement!);
    return () => observer.disconnect();
  }, [slice, range, voxelSize]);

  const follow = ({ currentTarget, clientX, clientY }: PointerEvent): void => {
    const { left, bottom, width } = currentTarget.getBoundingClientRect();
    const voxelsPerPx = (slice.width - 1) / width;
    setPointed(valueAt(slice, (clientX - left) * voxelsPerPx, (bottom - clientY) * voxelsPerPx));
  };
  const [right, up] = SLICE_AXES[axis].map((other) => AXIS_NAMES[other]);
  const slider = {
    kind: 'slider',
    label: `Slice at ${AXIS_NAMES[axis]}`,
    value: origin[axis] + plane * voxelSize,
    min: origin[axis],
    max: origin[axis] + (size[axis] - 1) * voxelSize,
    step: voxelSize,
    format: (at: number) => at.toFixed(clamp(Math.ceil(-Math.log10(voxelSize)), 0, 12)),
    onChange: (at: number) => setPlane(clamp(Math.round((at - origin[axis]) / voxelSize), 0, size[axis] - 1)),
  } as const;
  return (
    <div className="field-column">
      <div className="field-slice">
        <div className="field-canvas">
          <canvas
            ref={canvas}
            role="img"
            aria-label="Slice of the distance field"
            onPointerDown={follow}
            onPointerMove={follow}
            onPointerLeave={() => setPointed(undefined)}
          />
        </div>
        <div
          className="field-legend"
          role="img"
          aria-label={`Distances from ${-range} to ${range} units`}
          style={{ background: GRADIENT }}
        />
        <div className="field-labels" aria-hidden>
          <span>{short(range)} outside</span>
          <span>0 surface</span>
          <span>{short(-range)} inside</span>
        </div>
        <p className="hint">
          Distance to the surface, in the file's units; {right} runs right and {up} up.
          {pointed !== undefined && <strong>At the pointer: {short(pointed)}</strong>}
        </p>
      </div>
      <Fields fields={[slider]} />
    </div>
  );
}
