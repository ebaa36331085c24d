import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const SHADER_FOLDER = join(import.meta.dirname, '../../shaders');

/** By their path without the extension. */
export type ShaderFiles = ReadonlyMap<string, string>;

export const readShaderFiles = (): ShaderFiles =>
  new Map(
    readdirSync(SHADER_FOLDER, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.wesl'))
      .map((path) => [
        path.replaceAll('\\', '/').replace('.wesl', ''),
        readFileSync(join(SHADER_FOLDER, path), 'utf8'),
      ]),
  );

export const importsOf = (files: ShaderFiles, name: string): string[] =>
  Array.from(files.get(name)!.matchAll(/import (super|package::\w+)::(\w+)/g), ([, folder, file]) =>
    folder === 'super' ? `${name.split('/')[0]}/${file}` : `${folder.replace('package::', '')}/${file}`,
  );

export interface ShaderInputs {
  /** The file and all that it imports, as the linker takes them. */
  readonly weslSrc: Record<string, string>;
  /** The names that those use. */
  readonly conditions: string[];
  readonly constants: string[];
}

export function inputsOf(files: ShaderFiles, name: string): ShaderInputs {
  const reached = new Set([name]);
  for (const file of reached) for (const imported of importsOf(files, file)) reached.add(imported);
  const weslSrc = Object.fromEntries([...reached].map((file) => [`./${file}.wesl`, files.get(file)!]));
  const text = Object.values(weslSrc).join('\n');
  const namesIn = (pattern: RegExp): string[] => [
    ...new Set(
      text
        .match(pattern)
        ?.join()
        .match(/\b[A-Z]\w+/g),
    ),
  ];
  return { weslSrc, conditions: namesIn(/@(?:el)?if\(.*?\)/g), constants: namesIn(/constants::[^;]*/g) };
}

/** Every setting of the conditions. Bit `n` of a setting's index is the `n`th condition. */
export const allSettings = (conditions: readonly string[]): Record<string, boolean>[] =>
  Array.from({ length: 2 ** conditions.length }, (_, bits) =>
    Object.fromEntries(conditions.map((condition, bit) => [condition, Boolean((bits >> bit) & 1)])),
  );
