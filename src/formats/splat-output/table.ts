/** For the formats that put neighbours side by side, and so must see every splat before they write the first. */
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import type { SplatRun } from './writer.ts';

type Column = Float64Array | Float32Array | Uint16Array | Uint8Array;

export interface SplatTable<Extra> extends Omit<SplatBlock, 'sh' | 'shLabels'> {
  readonly extra: Extra;
}

/** Empties `parts` as it goes, so that only one column is ever held twice. */
export function joined<T extends Column>(parts: T[]): T {
  const type = parts[0].constructor as new (length: number) => T;
  const all = new type(parts.reduce((sum, { length }) => sum + length, 0));
  for (let end = all.length; parts.length > 0;) {
    const part = parts.pop()!;
    all.set(part, (end -= part.length));
  }
  return all;
}

/** All of a run in one block, with whatever `extraOf` keeps of each block's SH. */
export async function collectTable<Extra extends Column>(
  run: SplatRun,
  extraOf: (block: SplatBlock) => Extra,
): Promise<SplatTable<Extra>> {
  const positions: SplatBlock['positions'][] = [];
  const [logScales, rotations, opacities, dc]: Float32Array[][] = [[], [], [], []];
  const extra: Extra[] = [];
  let count = 0;
  for await (const block of run.blocks) {
    count += block.count;
    positions.push(block.positions);
    logScales.push(block.logScales);
    rotations.push(block.rotations);
    opacities.push(block.opacities);
    dc.push(block.dc);
    extra.push(extraOf(block));
  }
  return {
    count,
    positions: joined(positions),
    logScales: joined(logScales),
    rotations: joined(rotations),
    opacities: joined(opacities),
    dc: joined(dc),
    extra: joined(extra),
  };
}
