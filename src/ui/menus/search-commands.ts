export interface Named {
  readonly label: string;
  /** Other words that find it. */
  readonly keywords?: string;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * Keeps the entries in which every typed word begins some word, in any order. Those whose label begins as typed come
 * first, then those whose label has all the words, and last those that need their keywords.
 */
export function searchCommands<Entry extends Named>(entries: readonly Entry[], query: string): Entry[] {
  const typed = wordsOf(query);
  const hasAll = (words: readonly string[]): boolean =>
    typed.every((start) => words.some((word) => word.startsWith(start)));
  const ranks: Entry[][] = [[], [], [], []];
  for (const entry of entries) {
    const words = wordsOf(entry.label);
    if (words.join(' ') === typed.join(' ')) ranks[0].push(entry);
    else if (words.join(' ').startsWith(typed.join(' '))) ranks[1].push(entry);
    else if (hasAll(words)) ranks[2].push(entry);
    else if (hasAll([...words, ...wordsOf(entry.keywords ?? '')])) ranks[3].push(entry);
  }
  return ranks.flat();
}
