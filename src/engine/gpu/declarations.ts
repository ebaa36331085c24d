/** Cuts valid WGSL into its module-scope declarations. */
export function declarationsOf(code: string): string[] {
  const text = code.replace(/\/\/.*|\/\*[^]*?\*\//g, '');
  const declarations: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(/[{};]/g)) {
    if (mark !== ';') depth += mark === '{' ? 1 : -1;
    if (depth > 0) continue;
    declarations.push(text.slice(start, index + 1));
    start = index + 1;
  }
  return declarations;
}
