import { expose } from 'comlink';
import { writeColmap } from '../../formats/capture/write-colmap.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { rankByWords } from './choose-pairs.ts';
import { fisheyeFocal } from './fisheye.ts';
import { mapPhotos } from './map.ts';
import type { PhotoFacts } from '../../geometry/captures/photo-facts.ts';
import { verifyPairs } from './verify.ts';

async function readAllFacts(photos: readonly SourceFile[]): Promise<PhotoFacts[]> {
  const [{ readFacts }, facts] = [await import('../../formats/capture/exif.ts'), [] as PhotoFacts[]];
  for (const photo of photos) facts.push(await readFacts(photo));
  return facts;
}

const readFrames: typeof import('./video-frames.ts').readFrames = async (...given) =>
  (await import('./video-frames.ts')).readFrames(...given);

const TASKS = { readFrames, readAllFacts, rankByWords, verifyPairs, fisheyeFocal, mapPhotos, writeColmap };

export type PoseTasks = typeof TASKS;

expose(TASKS);
