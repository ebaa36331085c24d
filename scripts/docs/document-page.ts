/** The fields of the scene document. Their ranges come from its schema, and their meanings from the schema's comments. */
import type { Type } from 'typescript/sync';
import { z } from 'zod';
import { DOCUMENT_VERSION, documentSchema, LIMITS } from '../../src/scene/document.ts';
import { id } from '../../src/scene/schema/values.ts';
import { code, generatedPage, table } from './markdown.ts';
import type { SourceTypes } from './source-types.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const ID_PATTERN = z.toJSONSchema(id).pattern;

const asSchema = (value: unknown): Schema | undefined =>
  typeof value === 'object' && value !== null ? (value as Schema) : undefined;

const choicesOf = (schema: Schema): Schema[] | undefined => schema.anyOf ?? schema.oneOf;

const figure = (value: number): string => value.toLocaleString('en');

/** Bounds that only keep a number finite are stated once, above the table. */
function rangeOf({ minimum, maximum, exclusiveMinimum }: Schema): string {
  const [least, most] = [minimum, maximum].map((bound) =>
    bound !== undefined && Math.abs(bound) < LIMITS.magnitude ? figure(bound) : undefined,
  );
  const above = typeof exclusiveMinimum === 'number' ? ` above ${figure(exclusiveMinimum)}` : least && ` from ${least}`;
  return (above ?? '') + (most ? ` ${least ? 'to' : 'up to'} ${most}` : '');
}

/** Entries that are objects have rows of their own. */
const eachOf = (entry: Schema): string => (valuesOf(entry) === 'object' ? '' : `, each ${valuesOf(entry)}`);

function valuesOf(schema: Schema): string {
  const literals = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (literals) return literals.map((value) => code(JSON.stringify(value))).join(', ');
  const choices = choicesOf(schema);
  if (choices) return [...new Set(choices.map(valuesOf))].join(' or ');
  if (schema.prefixItems) return `${schema.prefixItems.length} numbers${rangeOf(asSchema(schema.prefixItems[0])!)}`;
  if (schema.type === 'array') {
    const { minItems, maxItems } = schema;
    const count = maxItems === undefined ? '' : ` of ${minItems === maxItems ? '' : 'up to '}${figure(maxItems)}`;
    return `list${count}${eachOf(asSchema(schema.items)!)}`;
  }
  if (schema.type === 'object' && !schema.properties) return `record${eachOf(asSchema(schema.additionalProperties)!)}`;
  if (schema.pattern === ID_PATTERN) return 'id';
  if (schema.type !== 'string') return String(schema.type) + rangeOf(schema);
  const length = schema.maxLength === undefined ? '' : ` of up to ${figure(schema.maxLength)} characters`;
  return `text${length}${schema.pattern ? ` like ${code(schema.pattern)}` : ''}`;
}

export function documentPage(source: SourceTypes): string {
  const { checker } = source;
  const rows = new Map<string, string[]>();
  /** Where each kind of object was first listed, so that a camera or a material is described only once. */
  const firstPaths = new Map<string, string>();

  /** Adds a row for each field within a value. `types` are the TypeScript types that the value may have. */
  function addFields(schema: Schema, types: readonly Type[], path: string): void {
    const members = types.flatMap((type) => (type.isUnionType() ? type.getTypes() : [type]));
    for (const choice of choicesOf(schema) ?? []) addFields(choice, members, path);
    const item = asSchema(schema.items) ?? asSchema(schema.additionalProperties);
    if (item) {
      const itemTypes = members.flatMap((type) => checker.getIndexInfosOfType(type).map(({ valueType }) => valueType));
      addFields(item, itemTypes, path + (schema.items ? '[]' : '.*'));
    }
    for (const [name, value] of Object.entries(schema.properties ?? {})) {
      const [field, fieldPath] = [asSchema(value)!, path ? `${path}.${name}` : name];
      const symbols = members.flatMap((type) => checker.getPropertyOfType(type, name) ?? []);
      const isShared = Object.keys(field.properties ?? {}).length > 1;
      const first = isShared ? firstPaths.get(JSON.stringify(field)) : undefined;
      // The choices of a union may each have a field of this name.
      const values = [rows.get(fieldPath)?.[1], first ? `as ${code(first)}` : valuesOf(field)].filter(Boolean);
      rows.set(fieldPath, [
        code(fieldPath + (schema.required?.includes(name) ? '' : '?')),
        [...new Set(values)].join(', '),
        source.commentOf(symbols[0]),
      ]);
      if (first) continue;
      firstPaths.set(JSON.stringify(field), fieldPath);
      addFields(
        field,
        symbols.map((symbol) => checker.getTypeOfSymbol(symbol)),
        fieldPath,
      );
    }
  }

  const type = source.exportsOf('src/scene/document.ts').get('SceneDocument')!;
  const schema = z.toJSONSchema(documentSchema, { io: 'input' });
  // With the camera first, saved views and notes refer to its fields.
  const { version, camera } = schema.properties!;
  addFields({ ...schema, properties: { version, camera, ...schema.properties } }, [type], '');
  const groups = new Map<string, string[][]>();
  for (const [path, row] of rows) {
    const top = /^\w+(?=[.[])/.exec(path)?.[0] ?? 'The top level';
    groups.set(top, [...(groups.get(top) ?? []), row]);
  }
  return generatedPage('The scene document', 'the schema and comments in src/scene', [
    `These are the fields of version ${DOCUMENT_VERSION}. [Stored formats](stored-formats.md) has an example, and says where documents are kept and how older ones open.`,
    `A \`?\` marks a field that may be left out, \`[]\` each entry of a list, and \`*\` each entry of a record. An id matches ${code(String(ID_PATTERN))}. Coordinates and scales lie within ${LIMITS.magnitude.toExponential()} of zero.`,
    ...[...groups].flatMap(([top, fields]) => [`## ${top}`, table(['Field', 'Values', 'Meaning'], fields)]),
  ]);
}
