import type { Model } from '../models/model.ts';

/** What a model's points have besides their positions. */
export interface PointContents {
  readonly colors: boolean;
  readonly normals: boolean;
  readonly intensities: boolean;
  /** Those that occur, in rising order. */
  readonly classes?: readonly number[];
}

export function pointContents({ primitives }: Model): PointContents {
  const clouds = primitives.filter(({ kind }) => kind === 'points');
  const occurs = new Uint8Array(256);
  for (const { classes } of clouds) if (classes) for (let i = 0; i < classes.length; i++) occurs[classes[i]] = 1;
  const classes = [...occurs.keys()].filter((code) => occurs[code]);
  return {
    colors: clouds.some(({ colors }) => colors),
    normals: clouds.some(({ normals }) => normals),
    intensities: clouds.some(({ intensities }) => intensities),
    classes: classes.length > 0 ? classes : undefined,
  };
}
