import { z } from 'zod';

export const MILLIMETRES_IN = { mm: 1, cm: 10, m: 1000, in: 25.4, ft: 304.8 } as const;

export type Unit = keyof typeof MILLIMETRES_IN;

export const UNITS = Object.keys(MILLIMETRES_IN) as Unit[];

/** What a length of 1 in the scene is. */
export const unitSchema = z.enum(UNITS);
