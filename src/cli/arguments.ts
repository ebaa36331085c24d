import { parseArgs } from 'node:util';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import { UsageError } from './errors.ts';

export interface OptionSpec {
  /** What the help calls the option's value: "N". A switch has none. */
  readonly value?: string;
  readonly short?: string;
  readonly help: string;
}

interface NumberRange {
  readonly min: number;
  readonly max?: number;
}

/** A command's arguments. Each getter checks its value and throws a `UsageError`; one not given is undefined. */
export class Arguments<Option extends string = string> {
  readonly files: string[] = [];
  private readonly given = new Map<string, string | undefined>();

  constructor(argv: readonly string[], specs: Readonly<Record<Option, OptionSpec>>) {
    const known = new Map(Object.entries<OptionSpec>(specs));
    const options = Object.fromEntries(
      [...known].map(([name, { value, short }]) => [
        name,
        { type: value ? 'string' : 'boolean', ...(short && { short }) } as const,
      ]),
    );
    // Not strict: Node's own messages run over several lines, and it takes "-1" for an option.
    for (const token of parseArgs({ args: [...argv], options, strict: false, tokens: true }).tokens) {
      if (token.kind === 'positional') this.files.push(token.value);
      if (token.kind !== 'option') continue;
      const spec = known.get(token.name);
      if (!spec) throw new UsageError(`unknown option ${token.rawName}`);
      if (!spec.value && token.value !== undefined) throw new UsageError(`${token.rawName} takes no value`);
      if (spec.value && (token.value === undefined || (!token.inlineValue && token.value.startsWith('--')))) {
        throw new UsageError(`${token.rawName} needs a value: ${token.rawName} ${spec.value}`);
      }
      this.given.set(token.name, token.value);
    }
  }

  has(name: Option): boolean {
    return this.given.has(name);
  }

  text(name: Option): string | undefined {
    return this.given.get(name);
  }

  required(name: Option): string {
    const text = this.text(name);
    if (!text) throw new UsageError(`--${name} is required`);
    return text;
  }

  /** `parse` returns undefined for text that is not `expected`. */
  parsed<T>(name: Option, expected: string, parse: (text: string) => T | undefined): T | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const value = parse(text);
    if (value === undefined) throw new UsageError(`--${name} must be ${expected}, not "${text}"`);
    return value;
  }

  number(name: Option, range: NumberRange): number | undefined {
    return this.parsed(name, `a number ${describeRange(range)}`, (text) => parseNumber(text, range));
  }

  integer(name: Option, range: NumberRange): number | undefined {
    return this.parsed(name, `a whole number ${describeRange(range)}`, (text) => {
      const value = parseNumber(text, range);
      return Number.isSafeInteger(value) ? value : undefined;
    });
  }

  choice<const T extends string>(name: Option, choices: readonly T[]): T | undefined {
    return this.parsed(name, choices.join(' or '), (text) => choices.find((choice) => choice === text));
  }

  /** An http or https address, made to end in a slash so that paths resolve under it. */
  baseUrl(name: Option): string | undefined {
    return this.parsed(name, 'an http:// or https:// address', (text) => {
      if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return undefined;
      const { origin, pathname } = new URL(text);
      return origin + pathname.replace(/\/(index\.html)?$/, '') + '/';
    });
  }
}

export function parseNumber(text: string, { min, max = Number.MAX_VALUE }: NumberRange): number | undefined {
  const value = text.trim() === '' ? NaN : Number(text);
  return value >= min && value <= max ? value : undefined;
}

/** "X,Y,Z" */
export function parseTriple(text: string, range: NumberRange): Vec3 | undefined {
  const [x, y, z, ...more] = text.split(',').map((part) => parseNumber(part, range));
  return x === undefined || y === undefined || z === undefined || more.length > 0 ? undefined : [x, y, z];
}

function describeRange({ min, max }: NumberRange): string {
  return max === undefined ? `of ${min} or more` : `from ${min} to ${max}`;
}
