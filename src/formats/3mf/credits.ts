/** A model's credit is in the metadata that the core specification names. */
import { provenanceOf, type Credit, type Provenance } from '../../geometry/models/provenance.ts';
import { creditTexts } from '../provenance/credit-text.ts';

const FIELDS = [
  ['Title', 'title'],
  ['Designer', 'author'],
  ['Copyright', 'copyright'],
  ['LicenseTerms', 'license'],
] as const;

/** A title alone is no credit: most programs write the file's name there. */
export function provenanceFrom(metadata: ReadonlyMap<string, string>): Provenance | undefined {
  const given = FIELDS.filter(([name]) => metadata.get(name));
  if (given.every(([name]) => name === 'Title')) return undefined;
  return provenanceOf([Object.fromEntries(given.map(([name, field]) => [field, metadata.get(name)]))]);
}

/** Names and texts. Several sources share an entry, since a name may stand only once. */
export function metadataFrom(credits: readonly Credit[]): (readonly [string, string])[] {
  const texts = credits.map(creditTexts);
  return FIELDS.map(
    ([name, field]) => [name, [...new Set(texts.flatMap((each) => each[field] ?? []))].join('; ')] as const,
  ).filter(([, text]) => text);
}
