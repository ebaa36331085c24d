import { TypeFlags, type Symbol as TypeSymbol, type Type } from 'typescript/sync';
import { code, generatedPage } from './markdown.ts';
import type { SourceTypes } from './source-types.ts';
import { TYPES_PAGE, TypeWriter } from './type-writer.ts';

const SOURCE = 'the types and comments in src/workbench/api';

/** The interfaces that declare calls. One that only gathers others, as `Tessera` does, gives way to those. */
function topicsOf(type: Type): Type[] {
  const bases = type.getBaseTypes() ?? [];
  return bases.length > 0 ? bases.flatMap(topicsOf) : [type];
}

function callSection(source: SourceTypes, writer: TypeWriter, call: TypeSymbol): string[] {
  const { checker } = source;
  const comment = source.commentOf(call);
  if (!comment) throw new Error(`tessera.${call.name} needs a comment in its interface, for the reference`);
  const [signature] = checker.getTypeOfSymbol(call).getCallSignatures();
  const parameters = signature.getParameters().map((symbol) => {
    const declaration = symbol.valueDeclaration?.resolve();
    return {
      symbol,
      optional: declaration !== undefined && 'questionToken' in declaration && !!declaration.questionToken,
    };
  });
  const returned = signature.getReturnType();
  const result = checker.getAwaitedType(returned) ?? returned;
  const names = parameters.map(({ symbol, optional }) => symbol.name + (optional ? '?' : ''));
  const lines = parameters.map(
    ({ symbol, optional }) => `- ${code(symbol.name)}: ${writer.writeTypeOf(symbol, TYPES_PAGE, optional)}`,
  );
  if (!(result.flags & TypeFlags.Void)) lines.push(`- Returns ${writer.write(result, TYPES_PAGE)}`);
  return [
    `### ${call.name}`,
    code(`${result.id === returned.id ? '' : 'await '}tessera.${call.name}(${names.join(', ')})`),
    comment,
    lines.join('\n'),
  ];
}

/** The page of the calls of `window.tessera`, and the page of the types that they take and return. */
export function apiPages(source: SourceTypes): { calls: string; types: string } {
  const writer = new TypeWriter(source);
  const topics = topicsOf(source.exportsOf('src/workbench/api/tessera.ts').get('Tessera')!)
    .map((type) => {
      // The first sentence of a topic's comment is its title.
      const [, title, rest] = /^(.+?)\.(?: |$)(.*)/.exec(source.commentOf(type.getSymbol())) ?? [];
      if (!title) throw new Error(`${type.getSymbol()?.name} needs a comment that begins with its title`);
      return { title, rest, calls: source.checker.getPropertiesOfType(type) };
    })
    .toSorted((a, b) => a.title.localeCompare(b.title, 'en'));

  const calls = generatedPage('Script calls', SOURCE, [
    `These are all the calls of \`window.tessera\`. [Scripting](scripting.md) has the rules that they share, and [Types](${TYPES_PAGE}) their options and results. A \`?\` marks what may be left out.`,
    ...topics.flatMap(({ title, rest, calls }) => [
      `## ${title}`,
      rest,
      ...calls.flatMap((call) => callSection(source, writer, call)),
    ]),
  ]);
  const types = generatedPage('Types of the script calls', SOURCE, [
    'These are the options and results of [the script calls](api.md). A `?` marks a field that may be absent.',
    ...writer.sections(),
  ]);
  return { calls, types };
}
