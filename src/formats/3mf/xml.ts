/** The tags of an XML file, read a chunk at a time. A DTD is not obeyed. */
import { SaxesParser } from 'saxes';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { asPlainText } from '../bytes/encoding.ts';
import { CHUNK_BYTES, readBytes } from '../bytes/read.ts';
import { quote, refuse } from '../format-error.ts';
import { MAX_LINE_BYTES } from '../limits.ts';
import type { ReadContext } from '../reader.ts';

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Tags are named without their namespace prefix. */
export interface TagVisitor {
  open(name: string, attributes: Attributes): void;
  close?(name: string): void;
  /** Is given each `<metadata name="...">` element, with its text. */
  metadata?(name: string, text: string): void;
  /** Is told that the file is not whole. By default that refuses it. */
  readonly damaged?: (reason: string) => void;
}

/** Slips that leave the tags readable, such as a blank line before the declaration, are passed over up to this number. */
const MAX_SLIPS = 1000;
/** Some programs do not escape the names that their users type. */
const BARE_AMPERSAND = /&(?!#?\w+;|#?\w*$)/g;

const unprefixed = (name: string): string => name.slice(name.indexOf(':') + 1);

/** An extension's attribute, under whichever prefix the file gives that extension. */
export function underAnyPrefix(attributes: Attributes, name: string): string | undefined {
  return Object.entries(attributes).find(([key]) => unprefixed(key) === name && !key.startsWith('xmlns'))?.[1];
}

/** The attributes of the one tag that `text` begins with. */
export function attributesOf(text: string): Attributes {
  let attributes: Attributes = {};
  const parser = new SaxesParser({ position: false, xmlns: false });
  parser.on('error', () => undefined);
  parser.on('opentag', (tag) => (attributes = tag.attributes));
  parser.write(text.replace(BARE_AMPERSAND, '&amp;'));
  return attributes;
}

export async function visitTags(file: SourceFile, visitor: TagVisitor, context: ReadContext): Promise<void> {
  const fail = (): void => (visitor.damaged ?? refuse)(`${quote(file.path)} is cut off, or is not XML`);
  const parser = new SaxesParser({ position: false, xmlns: false });
  let [depth, slips, bytesWithoutTag] = [0, 0, 0];
  let text = '';
  let hasBegun = false;
  // Whatever follows the document, such as padding, is no part of it.
  parser.on('error', () => (depth > 0 || !hasBegun) && ++slips === MAX_SLIPS + 1 && fail());
  parser.on('opentag', (tag) => {
    depth++;
    hasBegun = true;
    bytesWithoutTag = 0;
    const name = unprefixed(tag.name);
    // Listening only here saves collecting the white space between millions of vertices.
    if (name === 'metadata') parser.on('text', (piece) => (text += piece));
    visitor.open(name, tag.attributes);
  });
  parser.on('closetag', (tag) => {
    depth--;
    const name = unprefixed(tag.name);
    if (name === 'metadata') {
      parser.off('text');
      visitor.metadata?.(tag.attributes.name ?? '', text.trim());
      text = '';
    }
    visitor.close?.(name);
  });

  const [blob, decoder] = [await asPlainText(file.blob), new TextDecoder()];
  for (let at = 0; at < blob.size; at += CHUNK_BYTES) {
    context.progress(at / blob.size);
    const chunk = decoder.decode(await readBytes(blob, at, CHUNK_BYTES), { stream: true });
    bytesWithoutTag += CHUNK_BYTES;
    parser.write(chunk.replace(BARE_AMPERSAND, '&amp;'));
    if (bytesWithoutTag > MAX_LINE_BYTES) refuse(`${quote(file.path)} has a tag that does not end`);
  }
  if (depth !== 0) fail();
}
