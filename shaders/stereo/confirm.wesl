// Keeps the depths that two partners have found too, each with its colour.
import constants::CELL_PX;
import package::stereo::rig::{cellCentre, inPartner, Rig};

// In planes of the sweep.
const TOLERANCE = 1.5;

struct Sample {
  nearness: f32,
  color: u32,
}

@group(0) @binding(0) var<uniform> rig: Rig;
@group(0) @binding(1) var thumbnail: texture_2d<f32>;
@group(0) @binding(2) var<storage, read> nearnesses: array<f32>;
@group(0) @binding(3) var<storage, read_write> samples: array<Sample>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= rig.cells) {
    return;
  }
  let cell = id.y * rig.cells.x + id.x;
  let nearness = nearnesses[rig.firstCell + cell];
  let pixel = cellCentre(id.xy);
  var votes = 0;
  for (var i = 0; i < 4; i++) {
    let partner = rig.partners[i];
    let there = inPartner(partner, pixel, nearness);
    let place = there.xy / (there.z * f32(CELL_PX));
    if there.z > 0.0 && all(place >= vec2f()) && all(place < vec2f(vec2u(partner.columns, partner.rows))) {
      let theirs = nearnesses[partner.firstCell + u32(place.y) * partner.columns + u32(place.x)];
      votes += i32(theirs > 0.0 && abs(theirs * there.z - nearness) < TOLERANCE * rig.spacing);
    }
  }
  samples[cell] = Sample(select(0.0, nearness, votes >= 2), pack4x8unorm(textureLoad(thumbnail, vec2i(pixel), 0)));
}
