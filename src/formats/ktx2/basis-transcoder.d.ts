/** three.js's copy of the transcoder's script, which `scripts/build/without-eval.ts` makes a module of. */
declare module 'virtual:basis-transcoder' {
  const create: unknown;
  export default create;
}
