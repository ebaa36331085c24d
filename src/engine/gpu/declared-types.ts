/** Reads the types that valid WGSL declares, and lays them out by the rules of its specification's "Memory Layout". */
import { listLayout, scalarLayout, structLayout, type Layout } from './struct-layout.ts';

interface AlignedLayout extends Layout {
  readonly align: number;
}

const roundUp = (size: number, align: number): number => Math.ceil(size / align) * align;

/** Splits at each comma that is outside all brackets. */
function splitList(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/<<|[^]/g)) {
    depth += Number(token === '(' || token === '<') - Number(token === ')' || token === '>');
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** From the loosest binding to the tightest. */
const OPERATORS: readonly Partial<Record<string, (a: number, b: number) => number>>[] = [
  { '<<': (a, b) => a * 2 ** b, '>>': (a, b) => Math.floor(a / 2 ** b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];
const FUNCTIONS: Partial<Record<string, (...values: number[]) => number>> = {
  min: Math.min,
  max: Math.max,
  u32: Number,
  i32: Number,
};

export class DeclaredTypes {
  /** The text after the name: a constant's value, an alias's type, or a struct's members. */
  readonly #constants = new Map<string, string>();
  readonly #aliases = new Map<string, string>();
  readonly #structs = new Map<string, string>();

  constructor(declarations: readonly string[]) {
    for (const declaration of declarations) {
      const [, keyword, name, text] = /^\s*(const|alias|struct)\s+(\w+)[^={]*[={]([^]*).$/.exec(declaration) ?? [];
      if (keyword)
        (keyword === 'const' ? this.#constants : keyword === 'alias' ? this.#aliases : this.#structs).set(name, text);
    }
  }

  struct(name: string): Layout | undefined {
    return this.#structs.has(name) ? this.layoutOf(name) : undefined;
  }

  layoutOf(type: string): AlignedLayout {
    const [, name = '', inner = ''] = /^\s*(\w+)\s*(?:<([^]*)>)?\s*$/.exec(type) ?? [];
    if (this.#aliases.has(name)) return this.layoutOf(this.#aliases.get(name)!);
    if (this.#structs.has(name)) return this.#structLayout(name);
    if (name === 'atomic') return this.layoutOf(inner);
    if (name === 'array') {
      const [elementType, length = '0'] = splitList(inner);
      const [element, count] = [this.layoutOf(elementType), this.#integer(length)];
      const stride = roundUp(element.size, element.align);
      return { ...listLayout(count * stride, element, count, (index) => index * stride), align: element.align };
    }
    if (/^[fiu]32$/.test(name)) return { ...scalarLayout(name[0]), align: 4 };
    const match = /^(?:vec|mat(\d)x)(\d)([fiu])?$/.exec(name);
    if (!match) throw new TypeError(`no layout for the WGSL type ${type}`);
    const [columns, rows, scalar] = [Number(match[1] ?? 1), Number(match[2]), this.layoutOf(inner || `${match[3]}32`)];
    const align = rows === 2 ? 8 : 16;
    const offsetOf = (index: number): number => Math.floor(index / rows) * align + 4 * (index % rows);
    return { ...listLayout(match[1] ? columns * align : 4 * rows, scalar, columns * rows, offsetOf), align };
  }

  #structLayout(struct: string): AlignedLayout {
    let [end, align] = [0, 1];
    const members = splitList(this.#structs.get(struct)!).map((member) => {
      const [, attributes, name, type] = /^([^]*?)(\w+)\s*:([^]*)$/.exec(member)!;
      const layout = this.layoutOf(type);
      const stated = (key: 'align' | 'size'): number => {
        const value = new RegExp(`@${key}(\\([^@]*\\))`).exec(attributes)?.[1];
        return value ? this.#integer(value) : layout[key];
      };
      const offset = roundUp(end, stated('align'));
      [end, align] = [offset + stated('size'), Math.max(align, stated('align'))];
      return { name, offset, layout };
    });
    return { ...structLayout(struct, roundUp(end, align), members), align };
  }

  /** The value of an expression of whole numbers and constants. */
  #integer(expression: string): number {
    const tokens: string[] = expression.match(/\w+|<<|>>|\S/g) ?? [];
    const refuse = (): never => {
      throw new TypeError(`cannot work out the WGSL size ${expression}`);
    };
    const list = (): number[] => {
      const values = [operation(0)];
      while (tokens.shift() === ',') values.push(operation(0));
      return values;
    };
    const operand = (): number => {
      const token = tokens.shift() ?? '';
      if (token === '(') return list()[0];
      if (/^\d/.test(token)) return parseInt(token);
      if (this.#constants.has(token)) return this.#integer(this.#constants.get(token)!);
      return tokens.shift() === '(' && FUNCTIONS[token] ? FUNCTIONS[token](...list()) : refuse();
    };
    const operation = (level: number): number => {
      if (level === OPERATORS.length) return operand();
      let value = operation(level + 1);
      while (OPERATORS[level][tokens[0]]) value = OPERATORS[level][tokens.shift()!]!(value, operation(level + 1));
      return value;
    };
    const value = operation(0);
    return tokens.length === 0 ? value : refuse();
  }
}
