// Darkens each sample of the meshes' picture by the shade of its own surface, and inks the edges.
import super::edges::isOnEdge;
import super::finishing::{drawnColor, drawnDepth, finishing, groundAt, groundReach, offPlane, samplePx, shadeIn};

// How much of the way to white the ground is lit, in the middle of its pool.
const POOL = 0.16;
// What an edge line leaves of the surface's colour.
const INK = 0.3;
// The colours are in display space, which is about this power of the light.
const GAMMA = 1.0 / 2.2;
// The ground is an even colour that no tone map has deepened, so its shadows need more contrast to look as dark.
const GROUND_GAMMA = 0.65;

@group(1) @binding(5) var finished: texture_storage_2d<rgba32uint, write>;

fn poolAt(px: vec2f) -> f32 {
  let ground = groundAt(px);
  if (finishing.hasPool == 0u || ground.remoteness >= 1.0) { return 0.0; }
  let away = length((ground.inEye.xz - finishing.groundMiddle.xz) / (finishing.halfFootprint + groundReach()));
  // So faint a slope would show its steps of one level as rings, without some dither.
  let dither = fract(dot(floor(px) % 16.0, vec2f(0.7548777, 0.5698403))) - 0.5;
  let pool = POOL * (1.0 - smoothstep(0.15, 1.0, away));
  return pool + dither * min(pool, 1.0 / 255.0);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= textureDimensions(finished))) { return; }
  let pixel = vec2i(id.xy);
  let last = vec2i(textureDimensions(shadeIn)) - 1;
  let depths = vec4f(
    textureLoad(drawnDepth, pixel, 0), textureLoad(drawnDepth, pixel, 1),
    textureLoad(drawnDepth, pixel, 2), textureLoad(drawnDepth, pixel, 3),
  );
  var shades: array<vec4f, 4>;
  for (var i = 0; i < 4; i++) { shades[i] = textureLoad(shadeIn, min(pixel / 2 + vec2i(i & 1, i >> 1u), last), 0); }
  let pool = poolAt(vec2f(pixel) + 0.5);
  let isOpen = min(min(shades[0].x, shades[1].x), min(shades[2].x, shades[3].x)) > 0.998;

  var colors: vec4u;
  for (var sample = 0u; sample < 4u; sample++) {
    let depth = depths[sample];
    // A sample that lies on none of the four texels' surfaces stays as it is.
    var sums = vec2f(1e-4);
    for (var i = 0; i < 4 && !isOpen; i++) {
      let awayPx = samplePx(pixel, sample) - samplePx(2 * (pixel / 2 + vec2i(i & 1, i >> 1u)), 0u);
      let nearness = max(1.0 - abs(awayPx) / 2.0, vec2f(0.05));
      let off = 0.3 + offPlane(shades[i], awayPx, depth);
      sums += nearness.x * nearness.y / (off * off) * vec2f(shades[i].x, 1.0);
    }
    let drawn = textureLoad(drawnColor, pixel, sample);
    var color = drawn.rgb;
    if (depth == 0.0) { color = mix(color, vec3f(1.0), pool * (1.0 - drawn.a)); }
    color *= pow(mix(sums.x / sums.y, 1.0, drawn.a), select(GAMMA, GROUND_GAMMA, depth == 0.0));
    // Lines, points and unlit surfaces have an alpha of 1.
    if (finishing.linePx > 0 && depth > 0.0 && drawn.a < 1.0 && isOnEdge(pixel, sample, depth)) { color *= INK; }
    colors[sample] = pack4x8unorm(vec4f(color, 1.0));
  }
  textureStore(finished, id.xy, colors);
}
