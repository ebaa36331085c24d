/** As much of XML as 3MF uses: tags and attributes, read a chunk at a time. Text is skipped, and a DTD is not obeyed. */
import { asPlainText } from '../bytes/encoding.ts';
import { CHUNK_BYTES, readBytes } from '../bytes/read.ts';
import { quote, refuse } from '../format-error.ts';
import { MAX_LINE_BYTES } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import type { SourceFile } from '../source.ts';

/** By name, without any namespace prefix. */
export type Attributes = ReadonlyMap<string, string>;

export interface TagVisitor {
  /** The attributes are good only during the call. */
  open(name: string, attributes: Attributes): void;
  close?(name: string): void;
}

const SKIPPED = [
  ['<!--', '-->'],
  ['<![CDATA[', ']]>'],
  ['<?', '?>'],
  ['<!', '>'],
];
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const [SPACE, DOUBLE_QUOTE, SINGLE_QUOTE, SLASH, TAG_END] = Array.from(' "\'/>', (sign) => sign.charCodeAt(0));

const unprefixed = (name: string): string => name.slice(name.indexOf(':') + 1);

function unescaped(value: string): string {
  if (!value.includes('&')) return value;
  return value.replace(/&(amp|lt|gt|quot|apos|#\d{1,6}|#x[\da-fA-F]{1,5});/g, (_, name: string) =>
    name[0] === '#' ? String.fromCodePoint(Number(`0${name.slice(1)}`)) : ENTITIES[name],
  );
}

class TagScanner {
  depth = 0;
  readonly #attributes = new Map<string, string>();
  readonly #visitor: TagVisitor;

  constructor(visitor: TagVisitor) {
    this.#visitor = visitor;
  }

  /** Visits every whole tag, and returns the unfinished one at the end, if any. */
  scan(text: string): string {
    for (let start = text.indexOf('<'); start >= 0;) {
      const skipped = '!?'.includes(text[start + 1]) && SKIPPED.find(([opening]) => text.startsWith(opening, start));
      const end = skipped ? text.indexOf(skipped[1], start) : this.#visitTag(text, start);
      if (end < 0) return text.slice(start);
      start = text.indexOf('<', end);
    }
    return '';
  }

  /** Returns where the tag ends, or -1 if it does not. */
  #visitTag(text: string, start: number): number {
    const closes = text.charCodeAt(start + 1) === SLASH;
    const nameStart = start + (closes ? 2 : 1);
    let at = nameStart;
    for (let code = text.charCodeAt(at); code > SPACE && code !== SLASH && code !== TAG_END;)
      code = text.charCodeAt(++at);
    const name = unprefixed(text.slice(nameStart, at));
    this.#attributes.clear();
    for (let keyStart = at; text.charCodeAt(at) !== TAG_END; at++) {
      if (at >= text.length) return -1;
      const code = text.charCodeAt(at);
      if (code !== DOUBLE_QUOTE && code !== SINGLE_QUOTE) continue;
      const valueEnd = text.indexOf(text[at], at + 1);
      if (valueEnd < 0) return -1;
      const key = text.slice(keyStart, at).replace('=', '').trim();
      if (!key.startsWith('xmlns')) this.#attributes.set(unprefixed(key), unescaped(text.slice(at + 1, valueEnd)));
      at = valueEnd;
      keyStart = at + 1;
    }
    if (!closes) {
      this.depth++;
      this.#visitor.open(name, this.#attributes);
    }
    if (closes || text.charCodeAt(at - 1) === SLASH) {
      this.depth--;
      this.#visitor.close?.(name);
    }
    return at;
  }
}

export async function visitTags(file: SourceFile, visitor: TagVisitor, context: ReadContext): Promise<void> {
  const blob = await asPlainText(file.blob);
  const [scanner, decoder] = [new TagScanner(visitor), new TextDecoder()];
  let rest = '';
  for (let at = 0; at < blob.size; at += CHUNK_BYTES) {
    context.progress(at / blob.size);
    rest = scanner.scan(rest + decoder.decode(await readBytes(blob, at, CHUNK_BYTES), { stream: true }));
    if (rest.length > MAX_LINE_BYTES) refuse(`${quote(file.path)} has a tag that does not end`);
  }
  if (rest !== '' || scanner.depth !== 0) refuse(`${quote(file.path)} is cut off, or is not XML`);
}
