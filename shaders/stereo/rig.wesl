// One thumbnail with the four that it is compared with. Depths are found on a grid of cells over each.
import constants::CELL_PX;

// A pixel p of the first thumbnail, at nearness w (one over its depth), lies at x * p.x + y * p.y + z + shift * w in
// the partner, in homogeneous pixels.
struct Partner {
  x: vec3f,
  firstCell: u32,
  y: vec3f,
  columns: u32,
  z: vec3f,
  // Zero for a partner that is missing.
  rows: u32,
  shift: vec3f,
}

struct Rig {
  partners: array<Partner, 4>,
  // Times a homogeneous pixel, this is how far its ray descends in one unit of depth.
  descent: vec3f,
  cells: vec2u,
  firstCell: u32,
  planes: u32,
  // The nearness of the first plane, and from one plane to the next.
  farthest: f32,
  spacing: f32,
}

fn cellCentre(cell: vec2u) -> vec2f {
  return vec2f(cell * CELL_PX + CELL_PX / 2u) + 0.5;
}

fn inPartner(partner: Partner, pixel: vec2f, nearness: f32) -> vec3f {
  return partner.x * pixel.x + partner.y * pixel.y + partner.z + partner.shift * nearness;
}
