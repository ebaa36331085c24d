import { z } from 'zod';
import { createStore } from 'zustand/vanilla';
import { checked } from './parse.ts';
import { LIMITS } from './schema/values.ts';

const step = z.number().positive().max(LIMITS.magnitude);

/** Without a `length`, it follows the zoom. */
const snappingSchema = z.object({ on: z.boolean(), length: step.optional(), degrees: step, percent: step }).readonly();

export type Snapping = z.infer<typeof snappingSchema>;

/** The steps that the gizmo goes by. They belong to the session, and are not saved. */
export const snappingStore = createStore<Snapping>(() => ({ on: false, degrees: 15, percent: 10 }));

export function setSnapping(patch: Partial<Snapping>): void {
  snappingStore.setState(checked(snappingSchema, { ...snappingStore.getState(), ...patch }, 'Cannot snap'), true);
}

/** A cell of the grid that is in view from this far away. */
export const lengthStepAt = (distance: number): number => 10 ** Math.floor(Math.log10(distance) - 1);

/** The nearest multiple of `size`, without the dust of binary fractions. */
export const snapped = (value: number, size: number | undefined): number =>
  size ? Number((Math.round(value / size) * size).toPrecision(15)) : value;
