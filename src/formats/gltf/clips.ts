/** A file's animations. A damaged one is left out with a warning, since the model is still worth seeing. */
import { z } from 'zod';
import { MAX_TIMELINE_SECONDS, type Channel, type Clip } from '../../geometry/animation/rig.ts';
import { quote } from '../format-error.ts';
import type { ReadContext } from '../reader.ts';
import type { Accessors } from './accessors.ts';
import type { Gltf } from './schema.ts';

const index = z.number().int().nonnegative();
const targetSchema = z.object({
  node: index.optional(),
  path: z.string(),
  extensions: z.object({ KHR_animation_pointer: z.object({ pointer: z.string() }).optional() }).optional(),
});
const animationSchema = z.object({
  name: z.string().optional().catch(undefined),
  channels: z.array(z.object({ sampler: index, target: targetSchema })),
  samplers: z.array(
    z.object({ input: index, output: index, interpolation: z.enum(['STEP', 'LINEAR', 'CUBICSPLINE']).catch('LINEAR') }),
  ),
});
type Sampler = z.infer<typeof animationSchema>['samplers'][number];

const INTERPOLATIONS = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' } as const;
const WIDTHS = { translation: 3, rotation: 4, scale: 3, visible: 1 };
const MAX_NAME_LENGTH = 200;
const LARGEST_VALUE = 1e30;

const NODE_POINTER =
  /^\/nodes\/(\d+)\/(?:(translation|rotation|scale|weights)|extensions\/KHR_node_visibility\/(visible))$/;

/** What a channel drives, named directly or by KHR_animation_pointer. Returns undefined if it is no part of a node's state. */
function drivenBy({
  node,
  path,
  extensions,
}: z.infer<typeof targetSchema>): Pick<Channel, 'node' | 'property'> | undefined {
  const match = NODE_POINTER.exec(extensions?.KHR_animation_pointer?.pointer ?? `/nodes/${node}/${path}`);
  return match ? { node: Number(match[1]), property: (match[2] ?? match[3]) as Channel['property'] } : undefined;
}

export function nodesWithAnimatedVisibility(animations: Gltf['animations']): Set<number> {
  const channels = animations.flatMap((json) => animationSchema.safeParse(json).data?.channels ?? []);
  const driven = channels.flatMap(({ target }) => drivenBy(target) ?? []);
  return new Set(driven.flatMap(({ node, property }) => (property === 'visible' ? node : [])));
}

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
    const channels = (animation?.channels ?? []).flatMap(({ sampler, target }): Channel[] => {
      const driven = drivenBy(target);
      if (!driven) {
        context.warn(
          'Only transforms, visibility and morph weights are animated; other animated properties keep their values.',
        );
        return [];
      }
      const { node, property } = driven;
      const source = node < gltf.nodes.length ? animation?.samplers[sampler] : undefined;
      const width = source && (property === 'weights' ? targetCount(gltf, node) : WIDTHS[property]);
      if (width === 0) return [];
      const keys = source && readKeys(source, width!);
      if (!keys) context.warn(`Damaged channels of the animation ${quote(name)} are left out.`);
      return keys ? [{ node, property, ...keys }] : [];
    });
    const seconds = channels.reduce((latest, { times }) => Math.max(latest, times.at(-1)!), 0);
    return channels.length > 0 ? { name, seconds, channels } : [];
  });
}
