import { link } from 'wesl';
import { allSettings, importsOf, inputsOf, readShaderFiles } from '../../scripts/build/shader-files.ts';
import { generatePass } from '../../src/engine/fft/pass-source.ts';
import { planFft } from '../../src/engine/fft/plan.ts';
import type { FftProblem } from '../../src/engine/fft/problem.ts';
import { seededRandom } from '../../src/geometry/maths/random.ts';

export interface Shader {
  readonly label: string;
  readonly code: string;
}

type Conditions = Record<string, boolean>;

const SOURCES = readShaderFiles();

/** A constant that is not listed is a size, for which any value compiles. */
const CONSTANTS = { LOG_SCALE_RANGE: '20.0', WORKGROUP_SIZE: '256u', LANES: '32u', SEGMENT: '32u', IDENTITY: '0' };
const ANY_SIZE = '2u';

/** Rules out the combinations that the engine never asks for, and that no browser would take. */
function isMeaningful(name: string, conditions: Conditions): boolean {
  const { SUM, MIN, MAX, PEEL, PARTIAL, BVH_CUTOUTS, EFFECTS, SHEEN, IRIDESCENCE, ANISOTROPY } = conditions;
  if (!EFFECTS && (SHEEN || IRIDESCENCE || ANISOTROPY)) return false;
  if (EFFECTS && name !== 'raster/surface' && name !== 'trace/paths') return false;
  if (conditions.LIGHT_SHADOWS && (name !== 'raster/surface' || PEEL)) return false;
  if (name === 'primitives/reduce') return [SUM, MIN, MAX].filter(Boolean).length === 1;
  // A finish changes only how the meshes' colours are read, which these three have no part in.
  if (conditions.FINISHED && (!conditions.MESHES || conditions.COUNTS || conditions.RINGS || conditions.CORES))
    return false;
  // Layers are of transparent meshes.
  if (name.startsWith('splats/')) return !conditions.LAYERS || conditions.MESHES;
  if (name.startsWith('bvh/')) return !BVH_CUTOUTS;
  return !PEEL || PARTIAL;
}

/** Up to this many conditions, every combination is compiled. */
const MAX_EXHAUSTED = 8;

/** The tracer has millions of combinations. A few of them, between them, give every two conditions all four settings. */
function coveringPairs(name: string, names: readonly string[]): Conditions[] {
  const random = seededRandom(1);
  const covered = new Set<string>();
  const chosen: Conditions[] = [];
  let left = Array.from({ length: 1000 }, () => {
    const chance = random();
    const conditions = Object.fromEntries(names.map((name) => [name, random() < chance]));
    const pairs = names.flatMap((a, i) => names.slice(0, i).map((b) => [a, conditions[a], b, conditions[b]].join()));
    return { conditions, pairs };
  }).filter(({ conditions }) => isMeaningful(name, conditions));
  while (left.length > 0) {
    const best = left.reduce((most, each) => (each.pairs.length > most.pairs.length ? each : most));
    chosen.push(best.conditions);
    for (const pair of best.pairs) covered.add(pair);
    left = left
      .map(({ conditions, pairs }) => ({ conditions, pairs: pairs.filter((pair) => !covered.has(pair)) }))
      .filter(({ pairs }) => pairs.length > 0);
  }
  return chosen;
}

async function variantsOf(name: string): Promise<Shader[]> {
  const { weslSrc, ...used } = inputsOf(SOURCES, name);
  const names = used.conditions.filter((condition) => !condition.includes('SUBGROUPS'));
  const combinations =
    names.length > MAX_EXHAUSTED
      ? coveringPairs(name, names)
      : allSettings(names).filter((conditions) => isMeaningful(name, conditions));

  const constants = Object.fromEntries(used.constants.map((each) => [each, CONSTANTS[each] ?? ANY_SIZE]));
  const byCode = new Map<string, Shader>();
  for (const conditions of combinations) {
    const rootModuleName = `./${name}.wesl`;
    const { dest: code } = await link({
      weslSrc,
      rootModuleName,
      conditions,
      constants,
      keepComments: false,
      sourceMap: false,
    });
    byCode.set(code, { label: [name, ...names.filter((condition) => conditions[condition])].join(' '), code });
  }
  return [...byCode.values()];
}

/** The variants of every file in `shaders/` that has an entry point or that nothing imports, without subgroups. */
export async function fileShaders(): Promise<Shader[]> {
  const imported = new Set([...SOURCES.keys()].flatMap((name) => importsOf(SOURCES, name)));
  const roots = [...SOURCES]
    .filter(([name, source]) => /@(compute|vertex|fragment)\b/.test(source) || !imported.has(name))
    .filter(([, source]) => !/^enable subgroups/m.test(source));
  const shaders: Shader[] = [];
  for (const [name] of roots) shaders.push(...(await variantsOf(name)));
  return shaders;
}

/** Between them they take every path of the generator: each radix, Bluestein's method, planes, real data and layouts. */
const FFT_PROBLEMS: readonly FftProblem[] = [
  { lengths: [1024] },
  { lengths: [3 * 5 * 7 * 11 * 13], direction: 'inverse' },
  { lengths: [67] },
  { lengths: [4099] },
  { lengths: [16, 16], real: true },
  { lengths: [8192], real: true },
  { lengths: [15, 64], real: true, direction: 'inverse', inPlace: true },
  { lengths: [64], batch: 3, input: { planar: true, strides: [2] }, output: { planar: true } },
  { lengths: [60], precision: 'double' },
  { lengths: [17], precision: 'double', real: true },
  {
    lengths: [64],
    load: 'fn load(offset: u32) -> vec2f { return vec2f(f32(offset)); }',
    store:
      '@group(2) @binding(0) var<storage, read_write> out: array<vec2f>; fn store(offset: u32, value: vec2f) { out[offset] = value; }',
  },
];

/** The FFT's generated kernels, with each way of exchanging values between stages. */
export function fftShaders(): Shader[] {
  const shaders = FFT_PROBLEMS.flatMap((problem) =>
    [{}, { splitExchange: false }, { maxWorkgroupBytes: 0 }].flatMap((exchange) => {
      const tuning = {
        maxRadix: problem.precision === 'double' ? 4 : 16,
        targetInvocations: 128,
        maxInvocations: 256,
        maxWorkgroupBytes: 16384,
        splitExchange: true,
        columnTile: 16,
        minColumnTile: 4,
        ...exchange,
      };
      const label = `fft ${JSON.stringify({ ...problem, ...exchange })}`;
      return planFft(problem, tuning).passes.map((pass) => ({ label, code: generatePass(pass).code }));
    }),
  );
  return [...new Map(shaders.map((shader) => [shader.code, shader])).values()];
}
