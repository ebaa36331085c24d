/** Provenance as the comments of a PLY's header, or at the top of an OBJ. */
import {
  CREDIT_FIELDS,
  isSameOffset,
  provenanceOf,
  type Credit,
  type CreditField,
  type Georeference,
  type Provenance,
} from '../../geometry/models/provenance.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { creditTexts } from './credit-text.ts';

const NUMBER = String.raw`([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)`;
/** "Offset: E N H". */
const OFFSET = new RegExp(String.raw`^offset[\s:=[(]+${NUMBER}[\s,;]+${NUMBER}[\s,;]+${NUMBER}[\s\])]*$`, 'i');
/** "offsetx E" and so on, a line for each axis. */
const AXIS_OFFSET = new RegExp(String.raw`^offset_?([xyz])[\s:=]+${NUMBER}$`, 'i');
const EPSG = /^(?:(?:crs|srs)[\s:=]+)?epsg[\s:=]+(\d+)$/i;
/** Files with a line for each axis have these too, and their readers expect them. */
const COMPANION = new RegExp(String.raw`^(shift|scale)[xyz][\s:=]+${NUMBER}$`, 'i');

const CREDIT = /^(title|author|copyright|licen[cs]e|source)\s*:\s*(.+)/i;
const BARE_COPYRIGHT = /^(copyright\s|©)/i;
/** Begins a comment that carries on the one before it. */
const CONTINUED = '...';
/** Stands between the credits of two sources. */
const DIVIDER = '---';
/** Readers in C keep a line in a buffer, which may be as short as 256 bytes. */
const LINE = /.{1,200}(?<! )/g;

/**
 * A PLY's header is ASCII, and some readers take the first "end_header" for its end, wherever it stands. A backslash
 * at the end of a line would continue it in an OBJ.
 */
const escaped = (text: string): string =>
  text.replace(/[^ -~]|\\|(?<=end)_/gi, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const unescaped = (text: string): string =>
  text.replace(/\\u([\da-f]{4})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

export function georeferenceOfComments(all: readonly string[]): Georeference | undefined {
  const comments = all.filter((line) => [OFFSET, AXIS_OFFSET, EPSG, COMPANION].some((form) => form.test(line)));
  const matches = (form: RegExp): RegExpExecArray[] => comments.map((line) => form.exec(line)).filter((each) => !!each);
  const [[whole], byAxis, [code]] = [matches(OFFSET), matches(AXIS_OFFSET), matches(EPSG)];
  const epsg = Number(code?.[1]) > 0 ? code[1] : undefined;
  const offset = ['x', 'y', 'z'].map((name, axis) =>
    Number(whole?.[axis + 1] ?? byAxis.find((match) => match[1].toLowerCase() === name)?.[2] ?? 0),
  );
  if (!(whole || byAxis.length > 0 || epsg) || !offset.every(Number.isFinite)) return undefined;
  return { offset: vec3.at(offset, 0), epsg, comments: comments.map((line) => line.replace(/\s/g, ' ')) };
}

/** The file's own lines, with new numbers in the same spelling if the offset has changed. */
export function commentsOfGeoreference({ offset, comments }: Georeference): readonly string[] {
  if (isSameOffset(offset, georeferenceOfComments(comments)!.offset)) return comments;
  const lines = comments.some((line) => AXIS_OFFSET.test(line))
    ? ['x', 'y', 'z'].map((name, axis) => `offset${name} ${offset[axis]}`)
    : [`Offset: ${offset.join(' ')}`];
  return [...lines, ...comments.filter((line) => !OFFSET.test(line) && !AXIS_OFFSET.test(line))];
}

export function provenanceOfComments(comments: readonly string[]): Provenance | undefined {
  const credits: Partial<Record<CreditField, string>>[] = [{}];
  for (const line of comments.join('\n').replaceAll(`\n${CONTINUED}`, '').split('\n')) {
    const [, label, text = ''] = CREDIT.exec(line) ?? (BARE_COPYRIGHT.test(line) ? ['', 'copyright', line] : []);
    const field = label?.toLowerCase().replace('licence', 'license') as CreditField | undefined;
    if (line === DIVIDER || (field && credits.at(-1)![field])) credits.push({});
    if (field) credits.at(-1)![field] = unescaped(text);
  }
  // A title or a source alone is a note, often a path on the author's computer, and no credit.
  const named = credits.filter(({ author, copyright, license }) => author ?? copyright ?? license);
  return provenanceOf(named, georeferenceOfComments(comments));
}

function commentsOfCredit(credit: Credit): string[] {
  const texts = creditTexts(credit);
  return CREDIT_FIELDS.flatMap((field) => {
    const text = texts[field]?.replace(/\s+/g, ' ').trim();
    const pieces = text ? `${field[0].toUpperCase()}${field.slice(1)}: ${escaped(text)}`.match(LINE)! : [];
    return pieces.map((piece, i) => (i > 0 ? CONTINUED + piece : piece));
  });
}

/** Lines of ASCII, without the mark that makes them comments. */
export function commentsOfProvenance({ credits, georeference }: Provenance): string[] {
  return [
    ...(georeference ? commentsOfGeoreference(georeference) : []),
    ...credits.flatMap((credit, i) => [...(i > 0 ? [DIVIDER] : []), ...commentsOfCredit(credit)]),
  ];
}
