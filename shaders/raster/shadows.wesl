// Reads the shadow maps that `engine/raster/shadow-maps.ts` draws. Their depth is reversed, and 0 where there is nothing.
import super::punctual::punctualLights;

const KEY_MAP = 0u;
// Seen straight up from under the ground.
const UNDERSIDE_MAP = 1u;
// A point is looked up this many texels off its surface, so that the surface does not shade itself.
const LIFT_TEXELS = 1.5;

struct ShadowMap {
  clipFromEye: mat4x4f,
  // Of an orthographic map: from a step in its texture coordinates and its depth to a step in eye space.
  eyeFromMap: mat3x3f,
  // In perspective, at a depth of 1.
  texelSize: f32,
}

struct ShadowMaps {
  list: array<ShadowMap, 16>,
}

@group(0) @binding(20) var<uniform> shadowMaps: ShadowMaps;
@group(0) @binding(21) var shadowDepths: texture_depth_2d_array;
@group(0) @binding(22) var shadowSampler: sampler_comparison;

// Texture coordinates, depth, and the size of a texel there, which is negative behind the light.
fn placeInMap(map: u32, inEye: vec3f) -> vec4f {
  let clip = shadowMaps.list[map].clipFromEye * vec4f(inEye, 1.0);
  return vec4f(clip.xyz / clip.w * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0), clip.w * shadowMaps.list[map].texelSize);
}

fn isOnMap(uv: vec2f) -> bool {
  return all(abs(uv - 0.5) < vec2f(0.5));
}

fn depthInMap(map: u32, uv: vec2f) -> f32 {
  if (!isOnMap(uv)) { return 0.0; }
  return textureLoad(shadowDepths, vec2u(uv * vec2f(textureDimensions(shadowDepths))), map, 0);
}

// The share of a punctual light that reaches a point, through a filter about three texels wide.
fn lightPassed(index: u32, inEye: vec3f, normal: vec3f, toLight: vec3f) -> f32 {
  var map = punctualLights[index].firstMap;
  let mapCount = punctualLights[index].mapCount;
  if (mapCount == 0u) { return 1.0; }
  if (mapCount > 1u) {
    let reach = abs(toLight);
    let axis = select(select(2u, 1u, reach.y >= reach.z), 0u, reach.x >= max(reach.y, reach.z));
    map += 2u * axis + u32(toLight[axis] > 0.0);
  }
  let lift = LIFT_TEXELS * placeInMap(map, inEye).w;
  let place = placeInMap(map, inEye + lift * (normal + toLight));
  if (place.w <= 0.0 || !isOnMap(place.xy)) { return 1.0; }
  let apart = 0.6 / vec2f(textureDimensions(shadowDepths));
  var passed = 0.0;
  for (var tap = 0u; tap < 4u; tap++) {
    let uv = place.xy + apart * (vec2f(vec2u(tap & 1u, tap >> 1u)) * 2.0 - 1.0);
    passed += textureSampleCompareLevel(shadowDepths, shadowSampler, uv, map, max(place.z, 0.0));
  }
  return passed / 4.0;
}
