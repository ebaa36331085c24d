/** The script of occt-import-js, which `scripts/build/without-eval.ts` makes a module of. */
declare module 'virtual:occt-import-js' {
  const create: unknown;
  export default create;
}
