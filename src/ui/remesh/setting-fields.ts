import type { Appearance } from '../../geometry/looks/appearance.ts';
import { DEFAULT_DRAIN, REMESH_RANGES, type RemeshSettings } from '../../geometry/meshes/remesh-settings.ts';
import { formatCount } from '../format.ts';
import type { Field } from '../widgets/field-binding.ts';
import { changeSettings } from './runs.ts';

const FACE_COUNTS = [1_000, 5_000, 20_000, 50_000, 100_000, 250_000, 1_000_000];
const MIN_PARTS = [0.001, 0.01, 0.1];
/** Where a setting starts when it is turned on. */
const FIRST = { gap: 8, hollow: 4 };
/** The slider's end. A script can close wider holes. */
const MAX_GAP = 256;

const APPEARANCE_OPTIONS: readonly { value: Appearance; text: string }[] = [
  { value: 'auto', text: 'As the source' },
  { value: 'texture', text: 'Texture maps' },
  { value: 'vertex', text: 'Vertex colours' },
  { value: 'none', text: 'None' },
];

type NumberName = keyof typeof REMESH_RANGES;

function slider(
  label: string,
  name: NumberName,
  value: number,
  step: number,
  max: number = REMESH_RANGES[name].max,
): Field {
  const onChange = (changed: number): void => changeSettings({ [name]: changed });
  return { kind: 'slider', label, value, min: REMESH_RANGES[name].min, max, step, onChange };
}

const toggle = (label: string, value: boolean, change: (on: boolean) => Partial<RemeshSettings>): Field => ({
  kind: 'switch',
  label,
  value,
  onChange: (on) => changeSettings(change(on)),
});

/** The usual choices, and whatever a script chose. */
const withOwn = (usual: readonly number[], own = usual[0]): number[] =>
  [...new Set([...usual, own])].sort((a, b) => a - b);

const thicknessOf = ({ mode, thickness }: RemeshSettings): Field =>
  slider(mode === 'shell' ? 'Thickness' : 'Thin parts', 'thickness', thickness, 0.25);

export function commonFields(settings: RemeshSettings): Field[] {
  const { mode, resolution, faces, quads } = settings;
  return [
    slider('Resolution', 'resolution', resolution, 1),
    ...(mode === 'shell' ? [thicknessOf(settings)] : []),
    {
      kind: 'choice',
      label: 'Faces',
      value: quads ? 'quads' : String(faces ?? 0),
      options: [
        { value: '0', text: 'Triangles' },
        { value: 'quads', text: 'Quads, in OBJ and PLY' },
        ...withOwn(FACE_COUNTS, faces).map((count) => ({
          value: String(count),
          text: `At most ${formatCount(count)}`,
        })),
      ],
      onChange: (value) => changeSettings({ faces: Number(value) || undefined, quads: value === 'quads' }),
    },
    {
      kind: 'choice',
      label: 'Colours',
      value: settings.appearance ?? 'auto',
      options: APPEARANCE_OPTIONS,
      onChange: (value) => changeSettings({ appearance: value as Appearance }),
    },
  ];
}

function solidFields(settings: RemeshSettings): Field[] {
  const { gap, offset = 0, hollow, drain = DEFAULT_DRAIN } = settings;
  return [
    toggle('Auto gaps', gap === undefined, (on) => ({ gap: on ? undefined : FIRST.gap })),
    ...(gap === undefined ? [] : [slider('Widest gap', 'gap', gap, 1, Math.max(MAX_GAP, gap))]),
    thicknessOf(settings),
    slider('Offset', 'offset', offset, 0.25),
    toggle('Hollow', Boolean(hollow), (on) => ({ hollow: on ? FIRST.hollow : undefined })),
    ...(hollow
      ? [
          slider('Wall', 'hollow', hollow, 0.5),
          toggle('Drain holes', drain > 0, (on) => ({ drain: on ? DEFAULT_DRAIN : 0 })),
        ]
      : []),
    ...(hollow && drain ? [slider('Hole width', 'drain', drain, 0.5)] : []),
  ];
}

export function furtherFields(settings: RemeshSettings): Field[] {
  const { mode, cut = 0, minPart = 0 } = settings;
  const nameOf = (share: number): string =>
    share === 0
      ? 'Keep'
      : share === 1
        ? 'Keep only the largest'
        : `Drop under ${Number((100 * share).toPrecision(4))}%`;
  return [
    ...(mode === 'solid' ? solidFields(settings) : []),
    {
      kind: 'slider',
      label: 'Cut base, %',
      value: 100 * cut,
      min: 0,
      max: 100 * REMESH_RANGES.cut.max,
      step: 0.5,
      onChange: (percent) => changeSettings({ cut: percent / 100 }),
    },
    {
      kind: 'choice',
      label: 'Small parts',
      value: String(minPart),
      options: withOwn([0, ...MIN_PARTS, 1], minPart).map((share) => ({ value: String(share), text: nameOf(share) })),
      onChange: (value) => changeSettings({ minPart: Number(value) }),
    },
  ];
}

/** How many of the folded settings change the result. They last from one run of an object to the next, so the fold must say so. */
export const countChanged = ({ gap, offset, hollow, cut, minPart }: RemeshSettings): number =>
  [gap !== undefined, offset, hollow, cut, minPart].filter(Boolean).length;
