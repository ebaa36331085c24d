import type { Gpu } from '../gpu/gpu.ts';
import type { BuildScratch } from './build-scratch.ts';
import { prepareFit, type Fit } from './fit.ts';
import { prepareLbvh, type TopologyBuilder } from './lbvh.ts';

/** What both levels are built with. */
export interface BuildTools {
  readonly gpu: Gpu;
  readonly scratch: BuildScratch;
  readonly topology: TopologyBuilder;
  readonly fit: Fit;
  /** Stops a build between submissions. */
  readonly signal: AbortSignal;
}

export async function prepareBuildTools(gpu: Gpu, scratch: BuildScratch, signal: AbortSignal): Promise<BuildTools> {
  const [topology, fit] = await Promise.all([prepareLbvh(gpu), prepareFit(gpu)]);
  return { gpu, scratch, topology, fit, signal };
}
