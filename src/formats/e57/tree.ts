/** The XML part of an E57 file, which describes its scans. */
import { SaxesParser } from 'saxes';
import { quote, refuse, refusingFailures } from '../format-error.ts';
import { MAX_NESTING } from '../limits.ts';

export interface E57Element {
  readonly name: string;
  readonly attributes: Readonly<Partial<Record<string, string>>>;
  readonly children: E57Element[];
  text: string;
}

export function parseTree(xml: string): E57Element {
  const path: E57Element[] = [{ name: '', attributes: {}, children: [], text: '' }];
  const parser = new SaxesParser({ position: false, xmlns: false });
  const addText = (text: string): void => void (path.at(-1)!.text += text);
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name, attributes, children: [], text: '' };
    path.at(-1)!.children.push(element);
    if (path.push(element) > MAX_NESTING) refuse(`its XML is nested more than ${MAX_NESTING} deep`);
  });
  parser.on('closetag', () => path.pop());
  parser.on('text', addText);
  parser.on('cdata', addText);
  refusingFailures('its XML is damaged', () => parser.write(xml.replaceAll('\0', '')).close());
  return path[0].children[0];
}

export const childOf = (parent: E57Element | undefined, name: string): E57Element | undefined =>
  parent?.children.find((child) => child.name === name);

/** The value of a child that is a number. An empty element stands for zero. */
export function numberOf(parent: E57Element | undefined, name: string): number | undefined {
  const element = childOf(parent, name);
  if (!element) return undefined;
  const value = Number(element.text) * Number(element.attributes.scale ?? 1) + Number(element.attributes.offset ?? 0);
  return Number.isFinite(value) ? value : refuse(`its ${quote(name)} is not a number`);
}
