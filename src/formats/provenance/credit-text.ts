/** A credit as plain text, for the formats that have no place for JSON. */
import { CREDIT_FIELDS, type Credit, type CreditField } from '../../geometry/models/provenance.ts';

/** The names that XMP's schemas and other programs' extras give to each field. */
const OTHER_NAMES: Record<CreditField, RegExp> = {
  title: /^(dc:)?title$/i,
  author: /^(dc:creator|xmpRights:Owner|cc:attributionName|authors?|creators?|artists?|attribution|credits?)$/i,
  copyright: /^(dc:)?(copy)?rights?$/i,
  license: /^(xmpRights:(UsageTerms|WebStatement)|model3d:spdxLicense|(\w+:)?licen[cs]e.*)$/i,
  source: /^(dc:source|cc:attributionURL|source.*)$/i,
};

/** The strings of a JSON value, without those that only tell JSON-LD its type or language. */
function stringsIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || !value || depth > 4) return [];
  return Object.entries(value).flatMap(([key, each]) =>
    key === '@type' || key === '@language' ? [] : stringsIn(each, depth + 1),
  );
}

/** The credit's fields. Those that it lacks are taken from its XMP and its further extras. */
export function creditTexts(credit: Credit): Partial<Record<CreditField, string>> {
  const others = Object.entries({ ...credit.xmp, ...credit.extras });
  const found = (field: CreditField): string =>
    others.flatMap(([key, value]) => (OTHER_NAMES[field].test(key) ? stringsIn(value) : [])).join(', ');
  return Object.fromEntries(CREDIT_FIELDS.map((field) => [field, credit[field] ?? (found(field) || undefined)]));
}

/** Who holds the rights and on what terms, in one line. It is empty if no credit says. */
export function creditLine(credits: readonly Credit[]): string {
  const texts = credits.map(creditTexts).flatMap(({ copyright, author, license }) => [copyright, author, license]);
  return [...new Set(texts.filter(Boolean))].join('; ').replace(/\s+/g, ' ');
}
