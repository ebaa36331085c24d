import { declarationsOf } from './declarations.ts';
import { DeclaredTypes } from './declared-types.ts';
import type { Layout } from './struct-layout.ts';

/** A resource that a kernel's entry points use, under its name in the WGSL. */
export interface KernelBinding {
  readonly name: string;
  readonly binding: number;
  /** Of a uniform, which may then be given as plain values. */
  readonly uniform?: Layout;
}

export interface Reflection {
  /** By group index. */
  readonly groups: KernelBinding[][];
  struct(name: string): Layout | undefined;
}

/** The names that a function uses and that no parameter or local hides. */
function freeNames(declaration: string): Set<string> {
  const bodyStart = declaration.indexOf('{');
  const scopes = [new Set(Array.from(declaration.slice(0, bodyStart).matchAll(/(\w+)\s*:/g), (match) => match[1]))];
  const free = new Set<string>();
  const tokens = /\b(?:let|const|var)\b\s*(?:<[^>]*>)?\s*(\w+)|\.\s*\w+|(\w+)|[{};]/g;
  // A local hides a name only from the end of its own statement.
  let declared: string | undefined;
  for (const [token, local, name] of declaration.slice(bodyStart).matchAll(tokens)) {
    if (local) declared = local;
    else if (name && !scopes.some((scope) => scope.has(name))) free.add(name);
    else if (token === '{') scopes.push(new Set());
    else if (token === '}') scopes.pop();
    else if (token === ';' && declared) {
      scopes[scopes.length - 1].add(declared);
      declared = undefined;
    }
  }
  return free;
}

/** Finds the bindings that an automatic pipeline layout has, and the layouts of structs. */
export function reflect(code: string, entries: readonly string[]): Reflection {
  const functions = new Map<string, string>();
  const declarations = declarationsOf(code);
  for (const declaration of declarations) {
    const name = /\bfn\s+(\w+)/.exec(declaration)?.[1];
    if (name) functions.set(name, declaration);
  }
  const reached = new Set(entries);
  for (const name of reached) for (const used of freeNames(functions.get(name) ?? '')) reached.add(used);

  const types = new DeclaredTypes(declarations);
  const groups: KernelBinding[][] = [];
  for (const declaration of declarations) {
    const [, attributes, space, name, type] =
      /^\s*(@[^{]*?)\bvar\b\s*(?:<\s*(\w+)[^>]*>)?\s*(\w+)\s*:([^]*);$/.exec(declaration) ?? [];
    if (!reached.has(name)) continue;
    const [group, binding] = [/@group\(\s*(\d+)/, /@binding\(\s*(\d+)/].map((index) =>
      Number(index.exec(attributes)![1]),
    );
    (groups[group] ??= []).push({ name, binding, uniform: space === 'uniform' ? types.layoutOf(type) : undefined });
  }
  return { groups: Array.from(groups, (bindings) => bindings ?? []), struct: (name) => types.struct(name) };
}
