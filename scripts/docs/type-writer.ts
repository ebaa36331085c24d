import { SymbolFlags, TypeFlags, type Symbol as TypeSymbol, type Type } from 'typescript/sync';
import { code, table } from './markdown.ts';
import type { SourceTypes } from './source-types.ts';

export const TYPES_PAGE = 'api-types.md';

/** The compiler forgets the name of a type that is inferred from a schema, so the exports of these files are asked. */
const SCHEMA_FILES = /\/src\/(scene\/(document|schema\/[\w-]+)|items\/\w+\/kind|workbench\/splats\/region)\.ts$/;

export const isOptional = (symbol: TypeSymbol): boolean => (symbol.flags & SymbolFlags.Optional) !== 0;

/** Writes types in words. A type with a name of its own becomes a link, and `sections` then describes it. */
export class TypeWriter {
  private readonly schemaNames = new Map<number, string>();
  private readonly linked = new Map<string, Type>();

  constructor(private readonly source: SourceTypes) {
    for (const path of source.filesMatching(SCHEMA_FILES)) {
      for (const [name, type] of source.exportsOf(path)) {
        if (type.isObjectType() || type.isUnionType()) this.schemaNames.set(type.id, name);
      }
    }
  }

  /** @param page Where links lead. It is empty on the page of the types itself. */
  write(type: Type, page: string): string {
    const name = this.nameOf(type);
    if (name === undefined) return this.spellOut(type, page);
    if ((this.linked.get(name) ?? type).id !== type.id) return this.spellOut(type, page);
    this.linked.set(name, type);
    return `[${name}](${page}#${name.toLowerCase()})`;
  }

  /** The type of a field or a parameter, without the `undefined` that only says that it may be left out. */
  writeTypeOf(symbol: TypeSymbol, page: string, optional = isOptional(symbol)): string {
    const { checker } = this.source;
    const type = checker.getTypeOfSymbol(symbol);
    if (!optional) return this.write(type, page);
    const isNullable = type.isUnionType() && type.getTypes().some(({ flags }) => flags & TypeFlags.Null);
    return this.write(checker.getNonNullableType(type), page) + (isNullable ? ' or `null`' : '');
  }

  /** A section for each type that has been linked to, and for those that they name in turn. */
  sections(): string[] {
    const sections: string[] = [];
    // The loop also reaches the entries that it adds.
    for (const [name, type] of this.linked) {
      const comment = this.source.commentOf(this.ownSymbolOf(type));
      sections.push([`## ${name}`, comment, this.describe(type)].filter(Boolean).join('\n\n'));
    }
    return sections.toSorted();
  }

  private describe(type: Type): string {
    if (type.isUnionType() && type.getTypes().every((member) => this.hasFields(member))) {
      return ['One of these:', '', ...type.getTypes().map((member) => `- ${this.write(member, '')}`)].join('\n');
    }
    if (!this.hasFields(type)) return `${this.spellOut(type, '')}.`;
    const rows = this.fieldsOf(type).map((field) => [
      fieldName(field),
      this.writeTypeOf(field, ''),
      this.source.commentOf(field),
    ]);
    return table(['Field', 'Type', 'Meaning'], rows);
  }

  private ownSymbolOf(type: Type): TypeSymbol | undefined {
    const alias = type.getAliasSymbol();
    const isGeneric = type.getAliasTypeArguments().length > 0;
    const symbol = alias ? (isGeneric ? undefined : alias) : type.isClassOrInterface() ? type.getSymbol() : undefined;
    return symbol && this.source.isOwn(symbol) ? symbol : undefined;
  }

  private nameOf(type: Type): string | undefined {
    return this.ownSymbolOf(type)?.name ?? this.schemaNames.get(type.id);
  }

  private fieldsOf(type: Type): readonly TypeSymbol[] {
    return this.source.checker.getPropertiesOfType(type);
  }

  private hasFields(type: Type): boolean {
    const { checker } = this.source;
    const isList = checker.isArrayType(type) || checker.isTupleType(type);
    const isObject = type.isObjectType() || type.isIntersectionType();
    return isObject && !isList && !this.platformNameOf(type) && this.fieldsOf(type).length > 0;
  }

  /** `File`, `AbortSignal`, `Float32Array` and the like. */
  private platformNameOf(type: Type): string | undefined {
    const symbol = type.getSymbol();
    return symbol && symbol.flags & SymbolFlags.Interface && !this.source.isOwn(symbol) ? symbol.name : undefined;
  }

  private spellOut(type: Type, page: string): string {
    const { checker } = this.source;
    const write = (inner: Type): string => this.write(inner, page);
    if (type.isUnionType()) {
      const defined = checker.getNonNullableType(type);
      const absent = type.getTypes().filter(({ flags }) => flags & (TypeFlags.Undefined | TypeFlags.Null));
      const members = absent.length > 0 ? [defined, ...absent] : type.getTypes();
      return members.map(write).join(' or ').replace('`false` or `true`', 'boolean');
    }
    if (type.isTypeReference() && checker.isTupleType(type)) {
      return `\\[${checker.getTypeArguments(type).map(write).join(', ')}\\]`;
    }
    if (type.isTypeReference() && checker.isArrayType(type)) {
      const item = write(checker.getTypeArguments(type)[0]);
      return `list of ${item.includes(' or ') && !item.startsWith('{') ? `(${item})` : item}`;
    }
    if (this.hasFields(type)) {
      const fields = this.fieldsOf(type).map((field) => `${fieldName(field)}: ${this.writeTypeOf(field, page)}`);
      return `{ ${fields.join(', ')} }`;
    }
    if (type.isObjectType()) {
      const platformName = this.platformNameOf(type);
      if (platformName) return code(platformName);
      const parameters = type.getCallSignatures()[0]?.getParameters();
      if (parameters)
        return `function (${parameters.map((each) => `${code(each.name)}: ${this.writeTypeOf(each, page)}`).join(', ')})`;
      const [index] = checker.getIndexInfosOfType(type);
      if (index) return `record of ${write(index.valueType)}`;
    }
    const text = checker.typeToString(type).replaceAll('"', "'");
    return /^(string|number|boolean)$/.test(text) ? text : code(text);
  }
}

const fieldName = (field: TypeSymbol): string => code(field.name + (isOptional(field) ? '?' : ''));
