import { block, ComplexCode, NOTATIONS } from './complex-code.ts';
import { convolutionLength } from './factors.ts';
import type { ElementMap, FftPass } from './pass.ts';
import type { TwiddleTable } from './twiddles.ts';

/** What the body of a map's function is written with. It reaches the array through `inner`, at a position on its line. */
interface MapContext {
  readonly code: ComplexCode;
  readonly table: TwiddleTable;
  readonly pass: FftPass;
  readonly inner: (...parameters: string[]) => string;
}

/**
 * The spectrum of a real line of even length, and that of its samples taken in pairs, are the same sum of each other's
 * element n and its mirror image. Forward it is twice too large.
 */
function tangled({ length, sign }: ElementMap, { code, table, pass, inner }: MapContext): string {
  const { join, parts, real } = NOTATIONS[pass.work.precision];
  const half = length / 2;
  const [own, mirror] = ['n', `(${half}u - n)`].map((position) => {
    if (sign < 0) return code.value(inner(`${position} % ${half}u`));
    // As in NumPy, the imaginary parts of the first and the last frequency are ignored.
    const value = code.value(inner(position));
    return code.value(`select(${value}, ${join(`${value}.${parts[0]}`, `${real}()`)}, n == 0u)`);
  });
  const image = code.conjugate(mirror);
  const root = code.value(table.at({ kind: 'roots', sign, rows: [1], columns: half + 1, period: length }, 'n'));
  return code.sum(code.sum(own, image), code.rotated(code.product(code.difference(own, image), root), sign / 4));
}

/** Whether n lies in a convolution's padding. The constant test lets the compiler drop the upper half of the work. */
function isPadding({ length, sign }: ElementMap, table: TwiddleTable): string {
  const parts = table.at({ kind: 'length', length, sign }, '0u');
  return `n > ${convolutionLength(length) / 2}u || n >= u32(${parts}.x) + u32(${parts}.y)`;
}

/** Returns element n. */
function readMapped(map: ElementMap, context: MapContext): string {
  const { kind, length, sign } = map;
  const { code, table, pass, inner } = context;
  const { complex, join, parts } = NOTATIONS[pass.work.precision];
  if (kind === 'tangle') return tangled(map, context);
  if (kind === 'pairs') return join(`${inner('2u * n')}.${parts[0]}`, `${inner('2u * n + 1u')}.${parts[0]}`);
  if (kind === 'half') {
    // The upper half of a real line's spectrum mirrors the lower.
    const value = code.value(inner(`min(n, ${length}u - n)`));
    return `select(${value}, ${code.conjugate(value)}, 2u * n > ${length}u)`;
  }
  code.lines.push(`if (${isPadding(map, table)}) { return ${complex}(); }`);
  return code.product(code.value(inner('n')), code.value(table.at({ kind, length, sign }, 'n')));
}

/** Returns the statements that write `value` as element n. */
function writeMapped(map: ElementMap, { code, table, inner }: MapContext): string[] {
  const { kind, length, sign } = map;
  if (kind === 'half') return [`if (2u * n <= ${length}u) { ${inner('n', 'value')}; }`];
  if (kind === 'chirp' || kind === 'filter') {
    if (kind === 'chirp') code.lines.push(`if (${isPadding(map, table)}) { return; }`);
    return [`${inner('n', code.product('value', code.value(table.at({ kind, length, sign }, 'n'))))};`];
  }
  // A real array keeps only the real part of what it is given.
  const imaginary = code.rotated('value', -1 / 4);
  return [`${inner('2u * n', 'value')};`, `${inner('2u * n + 1u', imaginary)};`];
}

/** A buffer that is both read and written has one binding. If either side is real, that binding is of real numbers. */
function bufferOf(pass: FftPass, side: 'source' | 'target'): { type: string; places: string[] } {
  const { stored } = NOTATIONS[pass.work.precision];
  const isShared = pass.source.array === pass.target.array;
  const name = isShared ? 'fft_target' : `fft_${side}`;
  const { kind } = pass[side].layout;
  if (kind === 'real') return { type: stored.real, places: [`${name}[at]`] };
  if (kind === 'planar') return { type: stored.real, places: [`${name}[at]`, `${name}Imaginary[at]`] };
  if (isShared && pass.source.layout.kind !== pass.target.layout.kind) {
    return { type: stored.real, places: [`${name}[2u * at]`, `${name}[2u * at + 1u]`] };
  }
  return { type: stored.complex, places: [`${name}[at]`] };
}

function readBuffer(pass: FftPass): string[] {
  const { stored, real, join, decode } = NOTATIONS[pass.work.precision];
  const { layout, callback } = pass.source;
  if (callback !== undefined) return [`return ${layout.kind === 'real' ? join('load(at)', `${real}()`) : 'load(at)'};`];
  const { type, places } = bufferOf(pass, 'source');
  const [first, second = `${type}()`] = places;
  return [`return ${decode(type === stored.complex ? first : `${stored.complex}(${first}, ${second})`)};`];
}

function writeBuffer(pass: FftPass): string[] {
  const { stored, parts, storedParts, encode } = NOTATIONS[pass.work.precision];
  const { layout, callback } = pass.target;
  if (callback !== undefined) return [`store(at, value${layout.kind === 'real' ? `.${parts[0]}` : ''});`];
  const { type, places } = bufferOf(pass, 'target');
  if (type === stored.complex) return [`${places[0]} = ${encode('value')};`];
  return [
    `let stored = ${encode('value')};`,
    ...places.map((place, part) => `${place} = stored.${storedParts[part]};`),
  ];
}

/**
 * The bindings of one side of a pass, and `fft_sourceElement(base, n)` or `fft_targetElement(base, n, value)`:
 * position n of the line at offset `base`, seen through the side's maps.
 */
export function elementFunctions(pass: FftPass, side: 'source' | 'target', table: TwiddleTable): string[] {
  const { complex } = NOTATIONS[pass.work.precision];
  const { layout, maps } = pass[side];
  const isRead = side === 'source';
  const nameOf = (depth: number): string => `fft_${side}Element${depth === maps.length ? '' : depth}`;
  const head = (depth: number): string =>
    `fn ${nameOf(depth)}(base: u32, n: u32${isRead ? `) -> ${complex}` : `, value: ${complex})`}`;
  const [binding, mode] = isRead ? [0, 'read'] : [2, 'read_write'];
  const { type } = bufferOf(pass, side);
  return [
    `@group(0) @binding(${binding}) var<storage, ${mode}> fft_${side}: array<${type}>;`,
    ...(layout.kind === 'planar'
      ? [`@group(0) @binding(${binding + 1}) var<storage, ${mode}> fft_${side}Imaginary: array<${type}>;`]
      : []),
    block(head(0), [
      `let at = base + n * ${layout.strides[pass.axes[pass.axes.length - 1]]}u;`,
      ...(isRead ? readBuffer(pass) : writeBuffer(pass)),
    ]),
    ...maps.map((map, depth) => {
      const code = new ComplexCode(pass.work.precision);
      const context = {
        code,
        table,
        pass,
        inner: (...parameters: string[]) => `${nameOf(depth)}(base, ${parameters.join(', ')})`,
      };
      const ending = isRead ? [`return ${readMapped(map, context)};`] : writeMapped(map, context);
      return block(head(depth + 1), [...code.lines, ...ending]);
    }),
  ];
}
