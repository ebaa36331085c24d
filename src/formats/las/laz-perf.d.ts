/** The script of laz-perf, which `scripts/build/without-eval.ts` makes a module of. */
declare module 'virtual:laz-perf' {
  const create: unknown;
  export default create;
}
