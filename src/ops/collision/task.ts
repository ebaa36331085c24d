import { packCollision } from '../../geometry/walking/collision-surface.ts';
import { streamsOf, type SplatSource } from '../edit-splats-task.ts';
import { deriveCollisionSurface, type SolidObject, type WalkSetting } from './derive.ts';

export interface CollisionTask extends WalkSetting {
  /** Splats are read again from their files. */
  readonly objects: readonly (Omit<SolidObject, 'streams'> & { readonly splats?: SplatSource })[];
}

export async function runCollisionTask(
  { objects, ...setting }: CollisionTask,
  onProgress: (share: number) => void,
): Promise<Blob | undefined> {
  async function* opened(): AsyncGenerator<SolidObject> {
    for (const [index, { splats, ...object }] of objects.entries()) {
      yield { ...object, streams: splats ? await streamsOf(splats) : [] };
      onProgress((index + 1) / (objects.length + 1));
    }
  }
  const surface = await deriveCollisionSurface(opened(), setting);
  return surface && packCollision(surface);
}
