import type { Appearance } from '../../geometry/looks/appearance.ts';
import { clamp } from '../../geometry/maths/clamp.ts';
import {
  millimetresIn,
  SIZE_RANGE,
  type LengthName,
  type PrintedSize,
  type RemeshLength,
  type RemeshRequest,
} from '../../geometry/meshes/remesh-request.ts';
import { DEFAULT_DRAIN, REMESH_RANGES } from '../../geometry/meshes/remesh-settings.ts';
import { formatCount, formatNumber } from '../format.ts';
import type { Field } from '../widgets/field-binding.ts';

/** What the fields show, and where their changes go. */
export interface Form {
  readonly request: RemeshRequest;
  readonly printed: PrintedSize;
  readonly change: (change: Partial<RemeshRequest>) => void;
  /** As `change`, for a slider that the picture follows. `finished` is false while it is dragged. */
  readonly slide: (change: Partial<RemeshRequest>, finished: boolean) => void;
}

const FACE_COUNTS = [1_000, 5_000, 20_000, 50_000, 100_000, 250_000, 1_000_000];
const MIN_PARTS = [0.001, 0.01, 0.1];
/** The ends of the sliders, as shares of the print's longest side. Scripts can go further. */
const SLIDER_SHARES = {
  thickness: [0.002, 0.1],
  gap: [0, 1],
  offset: [-0.1, 0.1],
  hollow: [0.002, 0.25],
  drain: [0.004, 0.2],
} as const;
/** Where a length starts when it is turned on: so many millimetres, unless that is outside these shares of the longest side. */
const FIRST = { hollow: [2, 0.005, 0.05], drain: [3, 0.01, 0.08], gap: [3, 0.03, 0.03] } as const;

const APPEARANCE_OPTIONS: readonly { value: Appearance; text: string }[] = [
  { value: 'auto', text: 'As the source' },
  { value: 'texture', text: 'Texture maps' },
  { value: 'vertex', text: 'Vertex colours' },
  { value: 'none', text: 'None' },
];

const inMillimetres = (value: number): RemeshLength => (value === 0 ? 0 : `${Number(value.toPrecision(6))}mm`);

/** A power of ten that gives a slider some thousands of steps over the print's length. */
const stepFor = ({ longestSide }: PrintedSize): number => 10 ** Math.floor(Math.log10(longestSide / 2000));

function firstLength(name: keyof typeof FIRST, { longestSide }: PrintedSize): RemeshLength {
  const [usual, least, most] = FIRST[name];
  return inMillimetres(Number(clamp(usual, least * longestSide, most * longestSide).toPrecision(2)));
}

/** A length that is stored in voxels, or as a share of the height, is shown in millimetres too. */
function lengthSlider({ request, printed, slide }: Form, label: string, name: LengthName, unset = 0): Field {
  const given = request[name] ?? unset;
  const unit = name === 'cut' ? printed.height : printed.longestSide / request.resolution;
  const step = stepFor(printed);
  const ends =
    name === 'cut'
      ? [0, REMESH_RANGES.cut.max * printed.height]
      : SLIDER_SHARES[name].map((share) => share * printed.longestSide);
  return {
    kind: 'slider',
    label: `${label}, mm`,
    value: millimetresIn(given) ?? Number(given) * unit,
    min: step * Math.ceil(ends[0] / step),
    max: step * Math.max(1, Math.floor(ends[1] / step)),
    step,
    format: formatNumber,
    onChange: (value, finished) => slide({ [name]: inMillimetres(step * Math.round(value / step)) }, finished),
  };
}

const toggle = (form: Form, label: string, value: boolean, change: (on: boolean) => Partial<RemeshRequest>): Field => ({
  kind: 'switch',
  label,
  value,
  onChange: (on) => form.change(change(on)),
});

/** The usual choices, and whatever a script chose. */
const withOwn = (usual: readonly number[], own = usual[0]): number[] =>
  [...new Set([...usual, own])].sort((a, b) => a - b);

/** These have a pane of their own, since the other sliders are made anew when the size changes. */
export function sizeFields({ request, printed, change, slide }: Form): Field[] {
  const { size = printed.longestSide, resolution } = request;
  const { min, max } = REMESH_RANGES.resolution;
  const fits = (longestSide: number): boolean => longestSide >= SIZE_RANGE.min && longestSide <= SIZE_RANGE.max;
  const sizeAtHeight = (height: number): number => Number(((size * height) / printed.height).toPrecision(6));
  return [
    {
      kind: 'number',
      format: formatNumber,
      label: 'Size, mm',
      value: size,
      perPixel: 0.5,
      accepts: fits,
      onChange: (value) => change({ size: value }),
    },
    {
      kind: 'number',
      format: formatNumber,
      label: 'Height, mm',
      value: printed.height,
      perPixel: 0.5,
      accepts: (value) => fits(sizeAtHeight(value)),
      onChange: (value) => change({ size: sizeAtHeight(value) }),
    },
    {
      kind: 'number',
      format: formatNumber,
      label: 'Detail, mm',
      value: printed.longestSide / resolution,
      perPixel: printed.longestSide / resolution / 200,
      accepts: (value) => value > 0,
      onChange: (value, finished) =>
        slide({ resolution: clamp(Math.round(printed.longestSide / value), min, max) }, finished),
    },
    {
      kind: 'slider',
      label: 'Resolution',
      value: resolution,
      min,
      max,
      step: 1,
      onChange: (value, finished) => slide({ resolution: value }, finished),
    },
  ];
}

export function shapeFields(form: Form): Field[] {
  const { request, printed } = form;
  const { mode, hollow, drain = DEFAULT_DRAIN } = request;
  const cut = lengthSlider(form, 'Cut base', 'cut');
  if (mode === 'shell') return [lengthSlider(form, 'Thickness', 'thickness'), cut];
  const firstDrain = firstLength('drain', printed);
  return [
    lengthSlider(form, 'Offset', 'offset'),
    cut,
    toggle(form, 'Hollow', Boolean(hollow), (on) =>
      on ? { hollow: firstLength('hollow', printed), drain: request.drain ?? firstDrain } : { hollow: undefined },
    ),
    ...(hollow
      ? [
          lengthSlider(form, 'Wall', 'hollow'),
          toggle(form, 'Drain holes', drain !== 0, (on) => ({ drain: on ? firstDrain : 0 })),
        ]
      : []),
    ...(hollow && drain ? [lengthSlider(form, 'Drain', 'drain', DEFAULT_DRAIN)] : []),
  ];
}

export function surfaceFields({ request: { faces, quads, merge, appearance = 'auto' }, change }: Form): Field[] {
  return [
    {
      kind: 'choice',
      label: 'Faces',
      value: quads ? 'quads' : String(faces ?? (merge ? 'merge' : 'all')),
      options: [
        { value: 'merge', text: 'Flat regions merged' },
        { value: 'all', text: 'All triangles' },
        { value: 'quads', text: 'Quads, in OBJ and PLY' },
        ...withOwn(FACE_COUNTS, faces).map((count) => ({
          value: String(count),
          text: `At most ${formatCount(count)}`,
        })),
      ],
      onChange: (value) =>
        change({ faces: Number(value) || undefined, quads: value === 'quads', merge: value === 'merge' }),
    },
    {
      kind: 'choice',
      label: 'Colours',
      value: appearance,
      options: APPEARANCE_OPTIONS,
      onChange: (value) => change({ appearance: value as Appearance }),
    },
  ];
}

export function furtherFields(form: Form): Field[] {
  const { mode, gap, minPart = 0, join = false } = form.request;
  const nameOf = (share: number): string =>
    share === 0
      ? 'Keep'
      : share === 1
        ? 'Keep only the largest'
        : `Drop under ${Number((100 * share).toPrecision(4))}%`;
  const ofSolid = [
    toggle(form, 'Auto gaps', gap === undefined, (on) => ({ gap: on ? undefined : firstLength('gap', form.printed) })),
    ...(gap === undefined ? [] : [lengthSlider(form, 'Widest gap', 'gap')]),
    lengthSlider(form, 'Sheets', 'thickness'),
  ];
  return [
    ...(mode === 'solid' ? ofSolid : []),
    {
      kind: 'choice',
      label: 'Small pieces',
      value: String(minPart),
      options: withOwn([0, ...MIN_PARTS, 1], minPart).map((share) => ({ value: String(share), text: nameOf(share) })),
      onChange: (value) => form.change({ minPart: Number(value) }),
    },
    toggle(form, 'Join pieces', join, (on) => ({ join: on })),
  ];
}

/** How many of the folded settings change the result. They last from one run of an object to the next, so the fold must say so. */
export const countChanged = ({ gap, minPart, join }: RemeshRequest): number =>
  [gap !== undefined, minPart, join].filter(Boolean).length;
