/** The package's own entry point would load both halves at once. */
declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  export { createDecoderModule as default } from 'draco3dgltf';
}

declare module 'draco3dgltf/draco_encoder_gltf_nodejs.js' {
  export { createEncoderModule as default } from 'draco3dgltf';
}
