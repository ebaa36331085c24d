// The numbers that a histogram shows and a range selects by, in the order of `SPLAT_PROPERTIES`. Sizes are logarithms.
import constants::LOG_SCALE_RANGE;
import package::splats::opacity::opacityIn;
import package::splats::stored::{storedCenters, storedShapes};
import super::page::colorIn;

fn baseColorOf(i: u32) -> vec3f {
  return saturate(colorIn(storedShapes[5u * i + 3u], storedShapes[5u * i + 4u]));
}

fn hueDegrees(color: vec3f, high: f32, spread: f32) -> f32 {
  if spread == 0.0 {
    return 0.0;
  }
  let sectors = (color.gbr - color.brg) / spread + vec3f(6.0, 2.0, 4.0);
  let sector = select(select(sectors.b, sectors.g, high == color.g), sectors.r, high == color.r);
  return 60.0 * select(sector, sector - 6.0, sector >= 6.0);
}

// `logScale` is that of the node's own scale.
fn propertyOf(i: u32, property: u32, worldFromStored: mat4x4f, logScale: f32) -> f32 {
  let center = storedCenters[i];
  if property < 4u {
    let world = (worldFromStored * vec4f(bitcast<vec3f>(center.xyz), 1.0)).xyz;
    return vec4f(world, length(world))[property];
  }
  if property < 8u {
    let logs = logScale + LOG_SCALE_RANGE * vec3f(unpack2x16snorm(center.w).x, unpack2x16snorm(storedShapes[5u * i + 2u]));
    let logVolume = log(4.18879020) + logs.x + logs.y + logs.z;
    return vec4f(logs.x, min(logs.y, logs.z), logVolume, logs.x - max(logs.y, logs.z))[property - 4u];
  }
  let color = baseColorOf(i);
  if property < 12u {
    return vec4f(opacityIn(center.w), color)[property - 8u];
  }
  let high = max(color.r, max(color.g, color.b));
  let spread = high - min(color.r, min(color.g, color.b));
  return vec3f(hueDegrees(color, high, spread), spread / max(high, 1e-9), high)[property - 12u];
}
