/** Provenance in a glTF's JSON: `asset.copyright`, `asset.extras` as Sketchfab writes them, and KHR_xmp_json_ld. */
import { z } from 'zod';
import { provenanceOf, type Credit, type CreditField, type Provenance } from '../../geometry/models/provenance.ts';
import { commentsOfGeoreference, georeferenceOfComments } from './comments.ts';
import { creditTexts } from './credit-text.ts';

type Json = Record<string, unknown>;

const XMP = 'KHR_xmp_json_ld';
const EXTRA_FIELDS = ['title', 'author', 'license', 'source'] as const;
const CONCERNS_RIGHTS = /title|author|creator|artist|attribution|credit|right|licen[cs]e|source/i;
const LOCAL_PATH = /^([a-z]:[\\/]|[\\/~]|file:)/i;

const lenient = <T extends z.ZodType>(type: T): z.ZodCatch<z.ZodOptional<T>> => type.optional().catch(undefined);
const record = z.record(z.string(), z.unknown());
/** What one source is credited by. The asset of a file with a single source has this very shape. */
const sourceSchema = z.object({
  copyright: lenient(z.string()),
  extras: lenient(record),
  extensions: lenient(z.object({ [XMP]: z.object({ packet: z.number() }) })),
});
type Source = z.infer<typeof sourceSchema>;
const rootSchema = z.object({
  asset: sourceSchema.catch({}),
  extensions: lenient(z.object({ [XMP]: z.object({ packets: z.array(record) }) })),
});
const ownExtras = z.object({
  sourceAssets: lenient(z.array(sourceSchema)),
  georeference: lenient(z.array(z.string())),
});

/** The keys of `asset.extras` that Tessera writes anew for each export. */
export const OWN_EXTRAS = Object.keys(ownExtras.shape);

function creditOf({ copyright, extras = {}, extensions }: Source, packets: readonly Json[]): Credit {
  const kept = Object.entries(extras).filter(
    ([key, value]) => CONCERNS_RIGHTS.test(key) && !(typeof value === 'string' && LOCAL_PATH.test(value)),
  );
  const isField = ([key, value]: [string, unknown]): boolean =>
    typeof value === 'string' && EXTRA_FIELDS.some((field) => field === key);
  const others = kept.filter((entry) => !isField(entry));
  return {
    copyright: copyright || undefined,
    ...Object.fromEntries(kept.filter(isField)),
    extras: others.length > 0 ? Object.fromEntries(others) : undefined,
    xmp: packets[extensions?.[XMP].packet ?? -1],
  };
}

/** Damaged metadata is passed over, since it is no reason to refuse a model. */
export function provenanceOfGltf(json: unknown): Provenance | undefined {
  const { asset = {}, extensions } = rootSchema.safeParse(json).data ?? {};
  const packets = extensions?.[XMP].packets ?? [];
  const { sourceAssets = [asset], georeference = [] } = ownExtras.parse(asset.extras ?? {});
  const credits = sourceAssets.map((source) => creditOf(source, packets));
  // The other packets describe single meshes or pictures, whose makers are owed their credit too.
  const ofParts = packets
    .filter((packet) => !credits.some(({ xmp }) => xmp === packet))
    .map((xmp) => creditTexts({ xmp }))
    .map(({ author, copyright, license }) => ({ author, copyright, license }));
  return provenanceOf([...credits, ...ofParts], georeferenceOfComments(georeference));
}

function sourceOf(credit: Credit, packets: Json[]): Source {
  const fields = EXTRA_FIELDS.flatMap((field) => (credit[field] ? [[field, credit[field]] as const] : []));
  const extras = { ...credit.extras, ...Object.fromEntries(fields) };
  const known = packets.findIndex((packet) => JSON.stringify(packet) === JSON.stringify(credit.xmp));
  return {
    copyright: credit.copyright,
    extras: Object.keys(extras).length > 0 ? extras : undefined,
    extensions: credit.xmp && { [XMP]: { packet: known < 0 ? packets.push(credit.xmp) - 1 : known } },
  };
}

/** Viewers show the asset's own fields, so those name all the sources. `sourceAssets` says which terms are whose. */
function jointSource(credits: readonly Credit[], packets: Json[]): Source {
  const texts = credits.map(creditTexts);
  const joint = (field: CreditField): string | undefined =>
    [...new Set(texts.flatMap((each) => each[field] ?? []))].join('; ') || undefined;
  const sourceAssets = credits.map((credit) => sourceOf(credit, packets));
  return {
    copyright: joint('copyright'),
    extras: { ...Object.fromEntries(EXTRA_FIELDS.map((field) => [field, joint(field)])), sourceAssets },
  };
}

export interface GltfRoot {
  readonly asset?: { readonly extras?: object; readonly extensions?: object };
  readonly extensions?: object;
  readonly extensionsUsed?: readonly string[];
}

/** The JSON with this provenance in its asset. Its other extras stay, and so do the packets that its parts name. */
export function gltfWithProvenance<T extends GltfRoot>(json: T, { credits, georeference }: Provenance): T {
  const packets = [...(rootSchema.safeParse(json).data?.extensions?.[XMP].packets ?? [])];
  const source = credits.length > 1 ? jointSource(credits, packets) : sourceOf(credits[0] ?? {}, packets);
  if (georeference) source.extras = { ...source.extras, georeference: commentsOfGeoreference(georeference) };
  return {
    ...json,
    asset: {
      ...json.asset,
      ...source,
      extras: source.extras ? { ...json.asset?.extras, ...source.extras } : json.asset?.extras,
      extensions: source.extensions ? { ...json.asset?.extensions, ...source.extensions } : json.asset?.extensions,
    },
    ...(packets.length > 0 && {
      extensions: { ...json.extensions, [XMP]: { packets } },
      extensionsUsed: [...new Set(json.extensionsUsed).add(XMP)],
    }),
  };
}
