/** What runs in the page. Each function is sent there as text, so it can use no import. */
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import type { NodeId } from '../../scene/document.ts';
import type { Tessera } from '../../scripting.ts';

type NodeSummary = ReturnType<Tessera['nodes']>[number];

/** What a line is given: its input, and ways to check a result. */
export interface JobScene {
  readonly files: SourceFile[];
  readonly large: boolean;
  /** Of the line that is running. */
  lineName: string;
  /** The input's objects, and the first of them. */
  readonly ids: NodeId[];
  readonly id: NodeId;
  /** The middle and the longest side of the first one's box. */
  readonly middle: Vec3;
  readonly size: number;
  /** The pixel of the viewport nearest to its middle that the input covers well. */
  readonly coveredPixel: [number, number];
  /** The input's splats and triangles. */
  readonly elements: number;
  /** Small pictures of the view, as RGBA: of the input when it had opened, and of the scene as it is. */
  readonly opened: number[];
  readonly picture: () => Promise<number[]>;
  /** What the lines before gave, by their names. */
  readonly results: Record<string, unknown>;
  readonly resultOf: <Result = NodeId>(name: string) => Result;
  /** By default the input's first. */
  readonly node: (id?: NodeId) => NodeSummary;
  /** The splats and triangles of these objects, or of all that are visible. */
  readonly count: (ids?: readonly NodeId[]) => number;
  /** Undoes all that was done since the input opened. */
  readonly reset: () => void;
  /** Whether the scene looks like the input, or like another picture, to so many decibels. */
  readonly looksAlike: (leastDecibels: number, other?: number[]) => Promise<string | false>;
  /** Whether the scene covers the same pixels as the input, as their intersection over their union. */
  readonly coversAlike: (leastShare: number) => Promise<string | false>;
  /** Whether a file opens with as many splats and triangles as the scene shows. It leaves the scene as it was. */
  readonly reopens: (file: File) => Promise<string | false>;
}

/** Opens the files, unless there are none or `unopened` is set. `opened` is an earlier page's picture. */
export async function createScene(given: {
  files: SourceFile[];
  large: boolean;
  unopened?: boolean;
  opened?: number[];
}): Promise<JobScene> {
  const { files, large, unopened } = given;
  const ids = unopened || files.length === 0 ? [] : await tessera.open(files);
  await tessera.idle();
  const picture = async (): Promise<number[]> => [
    ...(await tessera.render({ camera: 'viewport', width: 160, height: 120, transparent: true })).pixels,
  ];
  const node = (id = ids[0]): NodeSummary => tessera.nodes().find((each) => each.id === id)!;
  const count = (some?: readonly NodeId[]): number =>
    tessera
      .nodes()
      .filter(({ id, visible }) => some?.includes(id) ?? visible)
      .reduce((sum, { info }) => sum + (info?.splats ?? 0) + (info?.triangles ?? 0), 0);
  const opened = given.opened ?? (ids.length > 0 ? await picture() : []);
  const { min, max } = node()?.bounds ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const { width = 0, height = 0 } = tessera.stats() ?? {};
  const [[across, down] = [0, 0]] = Array.from({ length: 160 * 120 }, (_, at) => at)
    .filter((at) => [-160, -1, 0, 1, 160].every((step) => opened[4 * (at + step) + 3] > 240))
    .map((at) => [(at % 160) - 79.5, Math.floor(at / 160) - 59.5])
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  const [results, steps] = [{} as Record<string, unknown>, tessera.history().done];
  return {
    files,
    large,
    lineName: '',
    ids,
    id: ids[0],
    middle: [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2],
    size: Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]),
    coveredPixel: [width / 2 + (across * height) / 120, height / 2 + (down * height) / 120],
    elements: count(),
    opened,
    picture,
    results,
    resultOf: <Result>(name: string) => results[name] as Result,
    node,
    count,
    reset: () => tessera.goToStep(steps),
    async looksAlike(leastDecibels, other = opened) {
      const squares = (await picture()).reduce((sum, value, at) => sum + (value - other[at]) ** 2, 0);
      const decibels = 10 * Math.log10((255 ** 2 * other.length) / squares);
      return other.some(Boolean) && decibels >= leastDecibels && `the picture agrees to ${decibels.toFixed(1)} dB`;
    },
    async coversAlike(leastShare) {
      const covers = (await picture()).flatMap((alpha, at) =>
        at % 4 === 3 ? Number(alpha > 127) + Number(opened[at] > 127) : [],
      );
      const share = covers.filter((cover) => cover === 2).length / covers.filter(Boolean).length;
      return share >= leastShare && `the outlines agree to ${(100 * share).toFixed(1)}%`;
    },
    async reopens(file) {
      const [shown, { done }, camera] = [count(), tessera.history(), tessera.camera()];
      const found = count(await tessera.open([file]));
      tessera.goToStep(done);
      tessera.setCamera(camera);
      // A 3MF cannot hold a triangle with two corners in one place, and a real mesh has a few.
      const least = file.name.endsWith('.3mf') ? 0.99 * shown : shown;
      return found >= least && found <= shown && `it opens with ${found} of ${shown} splats and triangles`;
    },
  };
}

export interface PageTimes {
  readonly ms: number;
  readonly pictureMs: number | undefined;
  readonly longestTaskMs: number;
}

declare global {
  interface Window {
    /** Starts the clock, by default now. The function that it gives waits for `idle()`, and stops it. */
    startJobClock(startMs?: number): () => Promise<PageTimes>;
    /** The clock that started when the page began to load. */
    stopLoadClock(): Promise<PageTimes>;
  }
}

/** Runs before the page's own scripts. The browser reports only tasks of 50 ms or more. */
export function installClock(): void {
  window.startJobClock = (startMs = performance.now()) => {
    const tasks: PerformanceEntry[] = [];
    const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
    observer.observe({ type: 'longtask' });
    let [frames, pictureMs] = [window.tessera?.stats()?.count, undefined as number | undefined];
    const watchFrames = (): void => {
      const count = window.tessera?.stats()?.count;
      if (count !== frames) [frames, pictureMs] = [count, performance.now() - startMs];
    };
    const timer = setInterval(watchFrames, 4);
    return async () => {
      await tessera.idle();
      watchFrames();
      const ms = performance.now() - startMs;
      clearInterval(timer);
      // A task is reported once it has ended.
      await new Promise((resolve) => setTimeout(resolve));
      tasks.push(...observer.takeRecords());
      observer.disconnect();
      return { ms, pictureMs, longestTaskMs: Math.max(0, ...tasks.map(({ duration }) => duration)) };
    };
  };
  window.stopLoadClock = window.startJobClock(0);
}
