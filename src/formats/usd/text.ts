/** USD layers as text. three.js's parser knows only prims that are defined; this adds overrides, classes, variants and arcs. */
// oxlint-disable-next-line no-restricted-imports -- a parser that gives plain data
import { USDAParser } from 'three/examples/jsm/loaders/usd/USDAParser.js';
import { refuse } from '../format-error.ts';
import { IS_CLASS, OVERRIDES, type Arc, type Fields, type Specs } from './specs.ts';

type Block = Record<string, unknown>;

const arcsIn = (value: unknown): Arc[] =>
  Array.from(String(value).matchAll(/@([^@]*)@(?:<([^>]*)>)?|<([^>]*)>/g), ([, layer = '', prim, own]) => ({
    layer,
    prim: prim ?? own ?? '',
  }));

export class TextParser extends USDAParser {
  #subLayers: string[] = [];

  override parseData(text: string): { specsByPath: Specs } {
    const layer = super.parseData(text.replace(/\r\n?/g, '\n'));
    layer.specsByPath['/']!.fields.subLayers = this.#subLayers;
    return layer;
  }

  /** The parser goes by lines, and wants the brackets of metadata on lines of their own. */
  override _preprocess(text: string): string {
    const lines = super
      ._preprocess(text)
      .replace(/^\)[ \t]*\{$/gm, ')\n{')
      .replace(
        /\(([ \t]*[a-z][\w ]*=[^()\n]*)\)([ \t]*\{)?$/gm,
        (_, inside: string, brace = '') => `(\n${inside.trim()}\n)\n${brace.trim()}`,
      )
      .replace(/^(over|class)[ \t]+(?:(\w+)[ \t]+)?"/gm, 'def $1__$2 "')
      .replace(/^((prepend|append|add)[ \t]+(?=(custom )?(rel |\S+ \S+\.connect)))?(custom[ \t]+)?/gm, '');
    if (lines.match(/\{$/gm)?.length !== lines.match(/^\}$/gm)?.length)
      refuse('it is cut off, or its braces do not match');
    this.#subLayers = arcsIn(/^subLayers\s*=.*/m.exec(lines)?.[0]).map(({ layer }) => layer);
    return lines;
  }

  override _extractPrimData(data: Block, path: string, fields: Fields, ...rest: unknown[]): void {
    super._extractPrimData(data, path, fields, ...rest);
    const [, specifier, typeName] = /^(?:(over|class)__)?(.*)/.exec(fields.typeName ?? '')!;
    Object.assign(fields, { typeName, references: [], payload: [] });
    if (specifier) fields.specifier = specifier === 'over' ? OVERRIDES : IS_CLASS;
    for (const [key, value] of Object.entries(data)) {
      const variantSet = /^variantSet "(.*)"/.exec(key)?.[1];
      if (/^((prepend|append|add) )?(references|payload|inherits|specializes)$/.test(key))
        fields.references!.push(...arcsIn(value));
      else if (key === 'active') fields.active = !/false|0/.test(String(value));
      else if (variantSet) {
        // As prims, whose paths are those that variants have in a binary layer.
        for (const [name, block] of Object.entries(value as Block))
          data[`def over__ "{${variantSet}=${name.replaceAll('"', '')}}"`] = block;
      }
    }
  }
}
