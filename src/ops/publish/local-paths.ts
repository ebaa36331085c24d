/** Exporters write the author's folders into comments and names, and those tell of people, clients and projects. */
import { unescaped } from '../../formats/provenance/comments.ts';

const PRIVATE_PLACES = [
  // On Windows: a drive, a folder between backslashes, or a file after one.
  /\b[a-z]:(\\|\/(?!\/))|\\[^\\]+\\|\\[^\\]*\.[a-z]\w{1,4}\b/,
  // Above the file's own folder, or in a home folder.
  /\bfile:\/|(\.\.|~)\//,
  // An absolute path. A name such as "/Root/Wheel" is none, so it must begin as a system's paths do or end in a file.
  /(^|[\s"'=:,([])\/+(home|users|mnt|media|volumes|tmp|var|srv|opt|private|storage|work|workspace|data|content|scratch)\//,
  /(^|[\s"'=:,([])\/[^\s/][^\n"]*\.[a-z]\w{1,4}\b/,
  // An address with a password or a key.
  /:\/\/[^\s/]*@|:\/\/\S*[?&#][\w-]*(token|key|sig|secret|pass|auth|credential)/,
];

const PRIVATE_PLACE = new RegExp(PRIVATE_PLACES.map(({ source }) => source).join('|'), 'i');

/** No name or comment that people write is longer, and the patterns take quadratic time at worst. */
const LONGEST_SEARCHED = 16_384;

/** The backslashes with which a comment spells the accents of a credit are no path's. */
export const holdsLocalPath = (text: string): boolean => PRIVATE_PLACE.test(unescaped(text.slice(0, LONGEST_SEARCHED)));

/** What follows the last slash of either kind, without an address's query. */
export const lastPart = (path: string): string =>
  path
    .replace(/(?<=:\/\/[^?#]*)[?#].*/s, '')
    .split(/[/\\]/)
    .at(-1)!;

/** Of text that holds a local path, only the name of the file remains, if it ends in one. */
export function withoutLocalPath(text: string): string {
  if (!holdsLocalPath(text)) return text;
  const name = lastPart(text);
  return /^[^@]+\.[a-z]\w{1,4}$/i.test(name) ? name : '';
}

/** Takes local paths out of every text within parsed JSON, in place. Returns whether there were any. */
export function removeLocalPaths(json: unknown, exemptKeys: readonly string[] = []): boolean {
  let found = false;
  for (const holders = [json]; holders.length > 0;) {
    const holder = holders.pop();
    if (typeof holder !== 'object' || holder === null) continue;
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value !== 'string') holders.push(value);
      else if (!exemptKeys.includes(key) && holdsLocalPath(value))
        found = Reflect.set(holder, key, withoutLocalPath(value));
    }
  }
  return found;
}
