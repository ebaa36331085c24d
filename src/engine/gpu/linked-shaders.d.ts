/** `scripts/build/linked-shaders.ts` makes it. */
declare module 'virtual:linked-shaders' {
  const linked: import('./shader-source.ts').LinkedShaders;
  export default linked;
}
