const PI = 3.14159265;

// The mean light from about `angle` across, around a unit direction. It maps as `panoramaDirection` in panorama.ts, backwards.
fn panoramaLight(image: texture_2d<f32>, filtering: sampler, direction: vec3f, angle: f32) -> vec3f {
  let uv = vec2f(0.5 + atan2(direction.z, direction.x) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
  let texelAngle = PI / f32(textureDimensions(image).y);
  return textureSampleLevel(image, filtering, uv, log2(angle / texelAngle)).rgb;
}
