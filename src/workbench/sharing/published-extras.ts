/** What a published scene has beside its objects: a poster, the tour's stills and a surface to walk on. */
import { messageOf } from '../../formats/format-error.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { CleanAsset } from '../../ops/publish/clean-copy.ts';
import { viewerFields } from '../../ops/publish/viewer-asset.ts';
import { visibleBounds } from '../../runtime/node-bounds.ts';
import { render } from '../../runtime/pictures/render.ts';
import type { AssetId, CameraPose, SceneDocument, SceneNode } from '../../scene/document.ts';
import { backgroundOf, presented, startOf, STILL_ASPECT, tourOf } from '../../scene/presentation.ts';
import type { Published } from '../../scene/schema/published.ts';
import { cameraFor } from '../../scene/view-camera.ts';
import { missingNames } from '../documents/missing-files.ts';
import type { Workbench } from '../workbench.ts';
import { deriveCollision } from './collision.ts';
import type { Packing } from './packing.ts';

const STILL_WIDTH_PX = { hardware: 1280, software: 480 };
const JPEG_QUALITY = 0.8;
/** The stops of a longer tour have no still. */
const MOST_STILLS = 100;

const oneFile = (path: string, blob: Blob): CleanAsset => ({ files: [{ path, blob }], omissions: [] });

async function drawStill(
  { runtime }: Workbench,
  document: SceneDocument,
  pose: CameraPose,
  signal: AbortSignal,
): Promise<CleanAsset> {
  const width = STILL_WIDTH_PX[(await runtime.engine()).gpu.adapter.software ? 'software' : 'hardware'];
  const height = width / STILL_ASPECT;
  const { pixels } = await render(runtime, {
    camera: cameraFor(pose, width, height, visibleBounds(runtime)),
    background: backgroundOf(document),
    sections: document.presentation?.sections,
    detail: 'view',
    asInPage: true,
    signal,
  });
  const canvas = new OffscreenCanvas(width, height);
  canvas
    .getContext('2d', { willReadFrequently: true })!
    .putImageData(new ImageData(new Uint8ClampedArray(pixels), width), 0, 0);
  return oneFile('still.jpg', await canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY }));
}

/** These files are made from the live scene, in which something may have been shown since the copy was taken. */
async function ofSameObjects<Made>(
  workbench: Workbench,
  { nodes }: SceneDocument,
  making: Promise<Made>,
): Promise<Made> {
  const [made, copied] = [await making, new Set(nodes)];
  const isAdded = (node: SceneNode): boolean =>
    node.visible && !copied.has(node) && missingNames(workbench, node).length === 0;
  if (workbench.scene.nodes.some(isAdded)) throw new Error('its objects changed meanwhile');
  return made;
}

/** A scene can be visited without these files, so a failure to make one is only a warning. */
function orWithout<Made>(
  workbench: Workbench,
  what: string,
  signal: AbortSignal,
  making: Promise<Made>,
): Promise<Made | undefined> {
  return making.catch((error: unknown) => {
    signal.throwIfAborted();
    workbench.jobs.alert(`The published scene has no ${what}: ${messageOf(error)}`, 'warning');
    return undefined;
  });
}

export async function addPictures(
  workbench: Workbench,
  packing: Packing,
  document: SceneDocument,
  { signal, onProgress }: JobContext,
): Promise<Pick<Published, 'poster' | 'stills'> | undefined> {
  const start = startOf(document);
  const tour = tourOf({ scene: document, models: workbench.runtime.models }, start).slice(0, MOST_STILLS);
  const { nodes, view, lights, environment, sections, timeline } = presented(document);
  const look = JSON.stringify([nodes, view, lights, environment, sections, timeline, backgroundOf(document)]);
  const add = async (pose: CameraPose): Promise<AssetId> => {
    const still = await packing.once(`still ${JSON.stringify(pose)} ${look}`, () =>
      ofSameObjects(workbench, document, drawStill(workbench, document, pose, signal)),
    );
    return packing.addMade(still, viewerFields(still));
  };
  const addAll = async (): Promise<Published> => {
    const [poster, stills] = [{ asset: await add(start) }, [] as { stop: string; asset: AssetId }[]];
    for (const { id, camera } of tour) onProgress(stills.push({ stop: id, asset: await add(camera) }) / tour.length);
    return { poster, stills };
  };
  return nodes.length > 0 ? orWithout(workbench, 'poster', signal, addAll()) : undefined;
}

export async function addGround(
  workbench: Workbench,
  packing: Packing,
  document: SceneDocument,
  context: JobContext,
): Promise<Pick<Published, 'collision'> | undefined> {
  const [start, { nodes, sections, unit, presentation }] = [startOf(document), presented(document)];
  const deriving = packing.once(
    JSON.stringify(['ground', nodes, sections, unit, start, presentation?.eyeHeight]),
    async () => {
      const blob = await ofSameObjects(workbench, document, deriveCollision(workbench, start, context));
      return blob && oneFile('ground.bin', blob);
    },
  );
  const ground = await orWithout(workbench, 'surface to walk on', context.signal, deriving);
  return ground && { collision: { asset: await packing.addMade(ground, viewerFields(ground)) } };
}
