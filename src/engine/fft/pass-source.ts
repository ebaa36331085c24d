import { butterfly, range } from './butterflies.ts';
import { ComplexCode } from './complex-code.ts';
import type { FftPass, LineAxis } from './plan.ts';
import { TwiddleTable } from './twiddles.ts';

export interface PassSource {
  readonly code: string;
  /** For the binding `fft_twiddles`. */
  readonly twiddles: Float32Array<ArrayBuffer>;
}

const COMPLEX = ComplexCode.TYPE;

const block = (head: string, lines: readonly string[]): string => `${head} {\n  ${lines.join('\n  ')}\n}`;

/** The WGSL for a sum over the axes of `line`, the index of a line among all of the pass's. */
function overLineAxes({ lineAxes }: FftPass, weightOf: (axis: LineAxis) => number): string {
  let below = 1;
  const terms = lineAxes.flatMap((axis, index) => {
    const quotient = below === 1 ? 'line' : `line / ${below}u`;
    below *= axis.count;
    if (weightOf(axis) === 0) return [];
    return `${quotient}${index < lineAxes.length - 1 ? ` % ${axis.count}u` : ''} * ${weightOf(axis)}u`;
  });
  return terms.join(' + ') || '0u';
}

/**
 * Names the butterfly `j` and the line that work item `item` stands for. Neighbouring items go the way that memory runs.
 * The first and last stages may differ in that, and the exchange between them is then a transposition.
 */
function locateItem(pass: FftPass, index: number): string[] {
  const { stages, tile } = pass.shape;
  const perLine = pass.length / stages[index].radix;
  const { across } = index === stages.length - 1 ? pass.target : pass.source;
  return [
    `let slot = ${across ? `item % ${tile}u` : `item / ${perLine}u`};`,
    `let j = ${across ? `item / ${tile}u` : `item % ${perLine}u`};`,
    'let line = firstLine + slot;',
  ];
}

/** Whether an item has work: a stage may not fill its last round, nor the pass its last workgroup. */
function activeCondition(pass: FftPass, index: number): string {
  const { stages, tile, invocations } = pass.shape;
  const items = (tile * pass.length) / stages[index].radix;
  const conditions = [];
  if (items % invocations !== 0) conditions.push(`item < ${items}u`);
  if (pass.lineCount % tile !== 0) conditions.push(`line < ${pass.lineCount}u`);
  return conditions.join(' && ');
}

const guarded = (condition: string, lines: string[]): string[] =>
  condition ? [`if (${condition}) {`, ...lines.map((line) => `  ${line}`), '}'] : lines;

/** Multiplies value r by the r-th power of a root. Only some powers are loaded; each other is a product of two of those. */
function twiddled(code: ComplexCode, table: TwiddleTable, values: string[], column: string, columns: number): string[] {
  const loaded = range(values.length).filter((r) => r > 0 && (r < 4 || r % 4 === 0));
  const start = table.add(loaded, columns, columns * values.length);
  const powers: string[] = [];
  loaded.forEach((r, row) => (powers[r] = code.value(`fft_twiddles[${column} + ${start + row * columns}u]`)));
  return values.map((value, r) =>
    r === 0 ? value : code.product(value, powers[r] ?? code.product(powers[r % 4], powers[r - (r % 4)])),
  );
}

function readSource(code: ComplexCode, table: TwiddleTable, pass: FftPass): string[] {
  const { source, target, length, done } = pass;
  const [{ radix }] = pass.shape.stages;
  const perLine = length / radix;
  const lineStart = overLineAxes(pass, (axis) => axis.sourceStride);
  code.lines.push(`let at = ${source.offset}u + ${lineStart} + j * ${source.stride}u;`);
  const buffer = source.array === target.array ? 'fft_target' : 'fft_source';
  const values = range(radix).map((r) => {
    const at = `at + ${r * perLine * source.stride}u`;
    return code.value(source.callback === undefined ? `${buffer}[${at}]` : `load(${at})`);
  });
  if (done === 1) return values;

  // Element j + r perLine needs a root for each frequency. A root for r times one for j keeps the tables small.
  code.lines.push(`let frequency = ${overLineAxes(pass, (axis) => Number(axis.isFrequency ?? false))};`);
  const rotated = twiddled(code, table, values, 'frequency', done);
  if (perLine === 1) return rotated;
  const start = table.add(range(perLine), done, done * length);
  const common = code.value(`fft_twiddles[${start}u + j * ${done}u + frequency]`);
  return rotated.map((value) => code.product(value, common));
}

function readExchange(code: ComplexCode, table: TwiddleTable, pass: FftPass, index: number): string[] {
  const { stages, pitch } = pass.shape;
  const { radix, done } = stages[index];
  const { padding } = stages[index - 1];
  const step = (pass.length / radix / done) * (done + padding);
  code.lines.push(`let k = j % ${done}u;`, `let at = slot * ${pitch}u + j / ${done}u * ${done + padding}u + k;`);
  const values = range(radix).map((r) => code.value(`fft_exchange[at + ${r * step}u]`));
  return twiddled(code, table, values, 'k', done);
}

/** Reads one butterfly's inputs and returns its outputs, which stay in registers across the barrier that follows. */
function gatherFunction(pass: FftPass, index: number, table: TwiddleTable): string {
  const { stages } = pass.shape;
  const type = `array<${COMPLEX}, ${stages[index].radix}>`;
  const code = new ComplexCode();
  const inputs = index === 0 ? readSource(code, table, pass) : readExchange(code, table, pass, index);
  let outputs = butterfly(code, inputs, pass.sign);
  if (index === stages.length - 1 && pass.scale !== 1) {
    outputs = outputs.map((output) => code.combination([[pass.scale, output]]));
  }
  return block(`fn fft_gather${index}(item: u32, firstLine: u32) -> ${type}`, [
    ...locateItem(pass, index),
    `var values: ${type};`,
    ...guarded(activeCondition(pass, index), [...code.lines, `values = ${type}(${outputs.join(', ')});`]),
    'return values;',
  ]);
}

function scatterFunction(pass: FftPass, index: number): string {
  const { target, shape } = pass;
  const { radix, done, padding } = shape.stages[index];
  const writeTarget = (r: number): string => {
    const at = `at + ${r * done * target.stride}u`;
    return target.callback === undefined ? `fft_target[${at}] = values[${r}];` : `store(${at}, values[${r}]);`;
  };
  const writes =
    index === shape.stages.length - 1
      ? [
          `let at = ${target.offset}u + ${overLineAxes(pass, (axis) => axis.targetStride)} + j * ${target.stride}u;`,
          ...range(radix).map(writeTarget),
        ]
      : [
          `let at = slot * ${shape.pitch}u + j / ${done}u * ${done * radix + padding}u + j % ${done}u;`,
          ...range(radix).map((r) => `fft_exchange[at + ${r * done}u] = values[${r}];`),
        ];
  return block(`fn fft_scatter${index}(item: u32, firstLine: u32, values: array<${COMPLEX}, ${radix}>)`, [
    ...locateItem(pass, index),
    ...guarded(activeCondition(pass, index), writes),
  ]);
}

function mainFunction({ length, lineCount, shape: { stages, tile, invocations } }: FftPass): string {
  const body = stages.flatMap(({ radix }, index) => {
    const items = range(Math.ceil((tile * length) / radix / invocations)).map(
      (round) => `local + ${round * invocations}u`,
    );
    const [isFirst, isLast] = [index === 0, index === stages.length - 1];
    return [
      ...items.map((item, round) => `let values${index}_${round} = fft_gather${index}(${item}, firstLine);`),
      ...(isFirst || isLast ? [] : ['workgroupBarrier();']),
      ...items.map((item, round) => `fft_scatter${index}(${item}, firstLine, values${index}_${round});`),
      ...(isLast ? [] : ['workgroupBarrier();']),
    ];
  });
  const parameters =
    '@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) local: u32';
  return block(`@compute @workgroup_size(${invocations})\nfn fft_main(${parameters})`, [
    `let firstLine = (group.y * groups.x + group.x) * ${tile}u;`,
    `if (firstLine >= ${lineCount}u) { return; }`,
    ...body,
  ]);
}

/** The Stockham kernel of one pass, with the entry point `fft_main`. Every size and stride in it is a constant. */
export function generatePass(pass: FftPass): PassSource {
  const { stages, tile, pitch } = pass.shape;
  const table = new TwiddleTable(pass.sign);
  const parts = [
    // First, so that the line numbers of a compile error are those of the callback.
    pass.source.callback,
    pass.target.callback,
    `@group(0) @binding(0) var<storage, read> fft_source: array<${COMPLEX}>;`,
    `@group(0) @binding(1) var<storage, read_write> fft_target: array<${COMPLEX}>;`,
    `@group(0) @binding(2) var<storage, read> fft_twiddles: array<${COMPLEX}>;`,
    stages.length > 1 && `var<workgroup> fft_exchange: array<${COMPLEX}, ${tile * pitch}>;`,
    ...stages.flatMap((_, index) => [gatherFunction(pass, index, table), scatterFunction(pass, index)]),
    mainFunction(pass),
  ];
  return { code: parts.filter(Boolean).join('\n'), twiddles: table.values() };
}
