import { butterfly, range } from './butterflies.ts';
import { block, ComplexCode, NOTATIONS } from './complex-code.ts';
import { DOUBLE_ARITHMETIC } from './double-code.ts';
import { elementFunctions } from './element-source.ts';
import type { FftPass, LineAxis } from './pass.ts';
import { TwiddleTable, type TwiddleBlock } from './twiddles.ts';

export interface PassSource {
  readonly code: string;
  /** For the binding `fft_twiddles`. */
  readonly twiddles: readonly TwiddleBlock[];
}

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
  const { radix, settled } = stages[index];
  const perLine = pass.length / radix;
  const isLast = index === stages.length - 1;
  const across = pass.across[isLast ? 'target' : 'source'];
  const rank = across ? `item / ${tile}u` : `item % ${perLine}u`;
  // A plane's stages leave it transposed, so the last one takes its butterflies in the order of the rows.
  const perRow = perLine / settled;
  return [
    `let slot = ${across ? `item % ${tile}u` : `item / ${perLine}u`};`,
    `let j = ${isLast && settled > 1 ? `${rank} % ${perRow}u * ${settled}u + ${rank} / ${perRow}u` : rank};`,
    'let line = firstLine + slot;',
  ];
}

/** A function of one work item. It may have no work: a stage may not fill its last round, nor the pass its last workgroup. */
function itemFunction(
  pass: FftPass,
  index: number,
  name: string,
  parameters: string[],
  lines: string[],
  result?: string,
): string {
  const { stages, tile, invocations } = pass.shape;
  const items = (tile * pass.length) / stages[index].radix;
  const idle = [];
  if (items % invocations !== 0) idle.push(`item >= ${items}u`);
  if (pass.lineCount % tile !== 0) idle.push(`line >= ${pass.lineCount}u`);
  return block(
    `fn ${name}(${['item: u32', 'firstLine: u32', ...parameters].join(', ')})${result ? ` -> ${result}` : ''}`,
    [
      ...locateItem(pass, index),
      ...(idle.length > 0 ? [`if (${idle.join(' || ')}) { return${result ? ` ${result}()` : ''}; }`] : []),
      ...lines,
    ],
  );
}

/** Declares where butterfly `j` starts in the array of one side, and returns the arguments for each of its elements. */
function locateElements(pass: FftPass, side: 'source' | 'target', radix: number, lines: string[]): string[] {
  const { offset, strides } = pass[side].layout;
  const perLine = pass.length / radix;
  const base = `${offset}u + ${overLineAxes(pass, (axis) => (axis.along ? 0 : axis[side]))}`;
  if (pass.axes.length === 1) {
    const step = pass.done * (side === 'source' ? pass.left : 1);
    lines.push(
      `let base = ${base};`,
      `let n = ${overLineAxes(pass, (axis) => (axis.along ? axis[side] : 0))} + j * ${step}u;`,
    );
    return range(radix).map((r) => `base, n + ${r * perLine * step}u`);
  }
  const [height, width] = pass.work.lengths;
  const rowStride = strides[pass.axes[0]];
  if (side === 'source') {
    lines.push(`let base = ${base} + j / ${width}u * ${rowStride}u;`);
    return range(radix).map((r) => `base + ${((r * perLine) / width) * rowStride}u, j % ${width}u`);
  }
  lines.push(`let base = ${base} + j % ${height}u * ${rowStride}u;`);
  return range(radix).map((r) => `base, j / ${height}u + ${(r * perLine) / height}u`);
}

/** Multiplies value r by the r-th power of a root. Only some powers are loaded; each other is a product of two of those. */
function twiddled(
  code: ComplexCode,
  table: TwiddleTable,
  values: string[],
  sign: number,
  column: string,
  columns: number,
): string[] {
  if (columns === 1) return values;
  const rows = range(values.length).filter((r) => r > 0 && (r < 4 || r % 4 === 0));
  const roots: TwiddleBlock = { kind: 'roots', sign, rows, columns, period: columns * values.length };
  const powers: string[] = [];
  rows.forEach((r, row) => (powers[r] = code.value(table.at(roots, `${row * columns}u + ${column}`))));
  return values.map((value, r) =>
    r === 0 ? value : code.product(value, powers[r] ?? code.product(powers[r % 4], powers[r - (r % 4)])),
  );
}

function readSource(code: ComplexCode, table: TwiddleTable, pass: FftPass): string[] {
  const { length, done } = pass;
  const [{ radix, sign }] = pass.shape.stages;
  const values = locateElements(pass, 'source', radix, code.lines).map((at) => code.value(`fft_sourceElement(${at})`));
  if (done === 1) return values;

  // Element j + r perLine needs a root for each frequency. A root for r times one for j keeps the tables small.
  code.lines.push(`let frequency = ${overLineAxes(pass, (axis) => Number(axis.isFrequency ?? false))};`);
  const rotated = twiddled(code, table, values, sign, 'frequency', done);
  if (length === radix) return rotated;
  const roots: TwiddleBlock = {
    kind: 'roots',
    sign,
    rows: range(length / radix),
    columns: done,
    period: done * length,
  };
  const common = code.value(table.at(roots, `j * ${done}u + frequency`));
  return rotated.map((value) => code.product(value, common));
}

/** The type that crosses workgroup memory, and the swizzle of each crossing. */
function exchangeOf({ work, shape }: FftPass): { type: string; crossings: string[] } {
  const { complex, real, parts } = NOTATIONS[work.precision];
  return shape.splitExchange
    ? { type: real, crossings: parts.map((part) => `.${part}`) }
    : { type: complex, crossings: [''] };
}

/** One butterfly, from the source or from what crossed workgroup memory. Its outputs stay in registers across the barrier. */
function butterflyFunction(pass: FftPass, index: number, table: TwiddleTable): string {
  const { precision } = pass.work;
  const { complex, join } = NOTATIONS[precision];
  const { radix, sign, done, settled, turns } = pass.shape.stages[index];
  const { type, crossings } = exchangeOf(pass);
  const code = new ComplexCode(precision);
  const crossed = (r: number): string =>
    code.value(crossings.length > 1 ? join(`crossed0[${r}]`, `crossed1[${r}]`) : `crossed0[${r}]`);
  const inputs =
    index === 0
      ? readSource(code, table, pass)
      : twiddled(code, table, range(radix).map(crossed), sign, `j % ${done}u / ${settled}u`, done / settled);
  let outputs = butterfly(code, inputs, sign);
  if (turns) {
    const filter: TwiddleBlock = { ...pass.source.maps[pass.source.maps.length - 1], kind: 'filter' };
    const filtered = outputs.map((output, r) => code.product(output, code.value(table.at(filter, `j + ${r * done}u`))));
    outputs = butterfly(code, filtered, -sign);
  }
  if (index === pass.shape.stages.length - 1 && pass.scale !== 1) {
    outputs = outputs.map((output) => code.combination([[pass.scale, output]]));
  }
  const result = `array<${complex}, ${radix}>`;
  const parameters = index === 0 ? [] : crossings.map((_, part) => `crossed${part}: array<${type}, ${radix}>`);
  return itemFunction(
    pass,
    index,
    `fft_butterfly${index}`,
    parameters,
    [...code.lines, `return ${result}(${outputs.join(', ')});`],
    result,
  );
}

/** Those that take a stage's outputs to workgroup memory and from there to the next stage, or after the last, to the target. */
function moveFunctions(pass: FftPass, index: number): string[] {
  const { stages, pitch } = pass.shape;
  const { radix, outputStep, padding } = stages[index];
  const values = [`values: array<${NOTATIONS[pass.work.precision].complex}, ${radix}>`];
  if (index === stages.length - 1) {
    const lines: string[] = [];
    const writes = locateElements(pass, 'target', radix, lines).map(
      (at, r) => `fft_targetElement(${at}, values[${r}]);`,
    );
    return [itemFunction(pass, index, 'fft_finish', values, [...lines, ...writes])];
  }
  const { type, crossings } = exchangeOf(pass);
  const next = stages[index + 1];
  const blockPitch = next.done + padding;
  const locate = (run: number): string => `let at = slot * ${pitch}u + j / ${run}u * ${blockPitch}u + j % ${run}u;`;
  const puts = crossings.map((swizzle, part) =>
    itemFunction(pass, index, `fft_put${index}_${part}`, values, [
      locate(outputStep),
      ...range(radix).map((r) => `fft_exchange[at + ${r * outputStep}u] = values[${r}]${swizzle};`),
    ]),
  );
  const step = (pass.length / next.radix / next.done) * blockPitch;
  const taken = `array<${type}, ${next.radix}>`;
  const reads = range(next.radix).map((r) => `fft_exchange[at + ${r * step}u]`);
  return [
    ...puts,
    itemFunction(
      pass,
      index + 1,
      `fft_take${index + 1}`,
      [],
      [locate(next.done), `return ${taken}(${reads.join(', ')});`],
      taken,
    ),
  ];
}

function mainFunction(pass: FftPass): string {
  const { stages, tile, invocations } = pass.shape;
  const parts = range(exchangeOf(pass).crossings.length);
  const eachRound = (index: number, statement: (item: string, round: number) => string): string[] =>
    range(Math.ceil((tile * pass.length) / stages[index].radix / invocations)).map((round) =>
      statement(`local + ${round * invocations}u, firstLine`, round),
    );
  const body = range(stages.length).flatMap((index) => {
    const crossed = (round: number): string =>
      index === 0 ? '' : parts.map((part) => `, crossed${index}_${round}_${part}`).join('');
    const butterflies = eachRound(
      index,
      (item, round) => `let values${index}_${round} = fft_butterfly${index}(${item}${crossed(round)});`,
    );
    if (index === stages.length - 1) {
      return [...butterflies, ...eachRound(index, (item, round) => `fft_finish(${item}, values${index}_${round});`)];
    }
    const crossings = parts.flatMap((part) => [
      ...(index + part > 0 ? ['workgroupBarrier();'] : []),
      ...eachRound(index, (item, round) => `fft_put${index}_${part}(${item}, values${index}_${round});`),
      'workgroupBarrier();',
      ...eachRound(
        index + 1,
        (item, round) => `let crossed${index + 1}_${round}_${part} = fft_take${index + 1}(${item});`,
      ),
    ]);
    return [...butterflies, ...crossings];
  });
  const parameters =
    '@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) local: u32';
  return block(`@compute @workgroup_size(${invocations})\nfn fft_main(${parameters})`, [
    ...(pass.work.precision === 'double' ? ['fft_zero = groups.z - 1u;'] : []),
    `let firstLine = (group.y * groups.x + group.x) * ${tile}u;`,
    `if (firstLine >= ${pass.lineCount}u) { return; }`,
    ...body,
  ]);
}

/** The Stockham kernel of one pass, with the entry point `fft_main`. Every size and stride in it is a constant. */
export function generatePass(pass: FftPass): PassSource {
  const { stages, tile, pitch } = pass.shape;
  const table = new TwiddleTable();
  const parts = [
    // First, so that the line of a compile error tells which callback it is in.
    pass.source.callback,
    pass.target.callback,
    pass.work.precision === 'double' && DOUBLE_ARITHMETIC,
    `@group(0) @binding(4) var<storage, read> fft_twiddles: array<${NOTATIONS[pass.work.precision].complex}>;`,
    stages.length > 1 && `var<workgroup> fft_exchange: array<${exchangeOf(pass).type}, ${tile * pitch}>;`,
    ...elementFunctions(pass, 'source', table),
    ...elementFunctions(pass, 'target', table),
    ...stages.flatMap((_, index) => [butterflyFunction(pass, index, table), ...moveFunctions(pass, index)]),
    mainFunction(pass),
  ];
  return { code: parts.filter(Boolean).join('\n'), twiddles: table.blocks };
}
