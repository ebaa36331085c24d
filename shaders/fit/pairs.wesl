// How a region's pictures are laid out for the losses: whole tiles, by rows of pixels, with a plane after a plane.
import package::splats::footprint::{Region, TILE_PX};

// A pair is one channel of the picture and of the photo. This one is for a pixel that is masked, or outside the picture.
const IGNORED = vec2f(0.0, -1.0);

struct Frame {
  region: Region,
  sizePx: vec2u,
}

@group(1) @binding(0) var<uniform> frame: Frame;

fn isInside(at: vec2i) -> bool {
  return all(vec2u(at) < min(frame.region.size * TILE_PX, frame.sizePx - frame.region.first * TILE_PX));
}

fn indexOf(at: vec2i, plane: u32) -> u32 {
  let size = frame.region.size * TILE_PX;
  return (plane * size.y + u32(at.y)) * size.x + u32(at.x);
}

fn inTile(i: u32) -> vec2i {
  return vec2i(vec2u(i % TILE_PX, i / TILE_PX));
}

// Where a photo is burnt out, the scene may be brighter by any amount.
fn isPhotoClipped(value: f32) -> bool {
  return value > 0.998;
}
