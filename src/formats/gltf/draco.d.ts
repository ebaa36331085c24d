/** The package's own entry point would bring its encoder along. */
declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export { createDecoderModule as default } from 'draco3dgltf';
}
