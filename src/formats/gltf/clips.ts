/** A file's animations. A damaged one is left out with a warning, since the model is still worth seeing. */
import { z } from 'zod';
import { MAX_TIMELINE_SECONDS, type Channel, type Clip } from '../../geometry/rig.ts';
import { quote } from '../format-error.ts';
import type { ReadContext } from '../reader.ts';
import type { Accessors } from './accessors.ts';
import type { Gltf } from './schema.ts';

const index = z.number().int().nonnegative();
const animationSchema = z.object({
  name: z.string().optional().catch(undefined),
  channels: z.array(z.object({ sampler: index, target: z.object({ node: index.optional(), path: z.string() }) })),
  samplers: z.array(
    z.object({ input: index, output: index, interpolation: z.enum(['STEP', 'LINEAR', 'CUBICSPLINE']).catch('LINEAR') }),
  ),
});
type Sampler = z.infer<typeof animationSchema>['samplers'][number];

const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;
const WIDTHS = { translation: 3, rotation: 4, scale: 3 };
const MAX_NAME_LENGTH = 200;
const LARGEST_VALUE = 1e30;

const isProperty = (path: string): path is Channel['property'] => path === 'weights' || Object.hasOwn(WIDTHS, path);

/** How many morph targets the node's mesh has. */
export function targetCount({ nodes, meshes }: Gltf, node: number): number {
  const primitives = meshes[nodes[node].mesh ?? -1]?.primitives ?? [];
  return primitives.reduce((most, { targets }) => Math.max(most, targets.length), 0);
}

/** Gives a sampler's keys, or nothing if they are unsound. Each accessor is checked once, however many share it. */
function keyReader(
  gltf: Gltf,
  accessors: Accessors,
): (sampler: Sampler, width: number) => Pick<Channel, 'interpolation' | 'times' | 'values'> | undefined {
  const checked = new Map<string, Float32Array | undefined>();
  const read = (accessor: number, areTimes: boolean): Float32Array | undefined => {
    const key = `${accessor} ${areTimes}`;
    if (!checked.has(key) && accessor < gltf.accessors.length) {
      const values = accessors.floats(accessor, accessors.width(accessor));
      const isSound = areTimes
        ? values.every((time, i) => Math.abs(time) <= MAX_TIMELINE_SECONDS && !(time < values[i - 1]))
        : values.every((value) => Math.abs(value) <= LARGEST_VALUE);
      // A copy, or the whole of the file's buffer would stay in memory with it.
      checked.set(key, isSound ? values.slice() : undefined);
    }
    return checked.get(key);
  };
  return ({ input, output, interpolation }, width) => {
    const [times, values] = [read(input, true), read(output, false)];
    if (!times?.length || values?.length !== times.length * width * (interpolation === 'CUBICSPLINE' ? 3 : 1)) {
      return undefined;
    }
    return { interpolation: INTERPOLATIONS[interpolation], times, values };
  };
}

/** Their channels name the file's own nodes. */
export function readClips(gltf: Gltf, accessors: Accessors, context: ReadContext): Clip[] {
  const readKeys = keyReader(gltf, accessors);
  return gltf.animations.flatMap((json, i) => {
    const animation = animationSchema.safeParse(json).data;
    const name = animation?.name?.slice(0, MAX_NAME_LENGTH) || `Clip ${i + 1}`;
    if (!animation) context.warn(`The animation ${quote(name)} is damaged, and is left out.`);
    const channels = (animation?.channels ?? []).flatMap(({ sampler, target: { node, path } }): Channel[] => {
      if (node === undefined || !isProperty(path)) {
        context.warn('Only transforms and morph weights are animated; other animated properties keep their values.');
        return [];
      }
      const source = node < gltf.nodes.length ? animation?.samplers[sampler] : undefined;
      const width = source && (path === 'weights' ? targetCount(gltf, node) : WIDTHS[path]);
      if (width === 0) return [];
      const keys = source && readKeys(source, width!);
      if (!keys) context.warn(`Damaged channels of the animation ${quote(name)} are left out.`);
      return keys ? [{ node, property: path, ...keys }] : [];
    });
    const seconds = channels.reduce((latest, { times }) => Math.max(latest, times.at(-1)!), 0);
    return channels.length > 0 ? { name, seconds, channels } : [];
  });
}
