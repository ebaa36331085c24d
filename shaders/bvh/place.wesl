// Makes the top level's leaves from the transforms as they were given, and from the bottom levels' roots as they are now.
// It runs once per page.
import constants::WORKGROUP_SIZE;
import super::box::{Box, boxOf, centerOf, emptyBox, largestOf, merged};
import super::instance::{Frame, Placed, frameFrom, inverted, pageIn, placementFrom, recordOfPlaced};
import super::node::{Node, Record, SLOTS, isUsed, nodeFrom, slotBox};
import super::slice::{slice, itemOf};

// One bottom tree of one instance.
struct Member {
  instance: u32,
  flags: u32,
  firstNode: u32,
  firstElement: u32,
}

struct Placing {
  page: u32,
  // In `records`.
  firstPlaced: u32,
  firstPlacement: u32,
  // The tree has its shape, and `leafOrder` holds it.
  ordered: u32,
}

@group(0) @binding(0) var<uniform> placing: Placing;
@group(0) @binding(1) var<storage, read> members: array<Member>;
@group(0) @binding(2) var<storage, read> leafOrder: array<u32>;
@group(0) @binding(3) var<storage, read> pageNodes: array<Record>;
@group(0) @binding(4) var<storage, read_write> records: array<Record>;
@group(0) @binding(5) var<storage, read_write> boxes: array<Box>;

// Several times what rounding to a float moves a box's corner, or a ray's origin near it.
const ROUNDING = 1e-6;

// Turning the root's slots one by one gives a smaller box than turning the whole.
fn sceneBox(root: Node, frame: Frame) -> Box {
  let spread = mat3x3f(abs(frame.matrix[0]), abs(frame.matrix[1]), abs(frame.matrix[2]));
  var box = emptyBox();
  for (var slot = 0u; slot < SLOTS; slot++) {
    if isUsed(root.links, slot) {
      let own = slotBox(root, slot);
      let center = frame.matrix * centerOf(own) + frame.origin.rounded;
      let slack = ROUNDING * largestOf(spread * max(abs(own.low), abs(own.high)) + abs(frame.origin.rounded));
      let extent = spread * (0.5 * own.high - 0.5 * own.low) + slack;
      box = merged(box, boxOf(center - extent, center + extent));
    }
  }
  return boxOf(clamp(box.low, vec3f(-1e37), vec3f(1e37)), clamp(box.high, vec3f(-1e37), vec3f(1e37)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item >= slice.end {
    return;
  }
  let member = members[item];
  let leaf = select(item, leafOrder[item], placing.ordered != 0u);
  if pageIn(member.flags) != placing.page {
    return;
  }
  let record = placing.firstPlacement + member.instance;
  let placement = placementFrom(records[record]);
  let root = nodeFrom(pageNodes[member.firstNode]);
  // Between two steps every point moves in a straight line, so the steps' boxes hold it.
  var box = emptyBox();
  for (var i = 0u; i < placement.stepCount; i++) {
    box = merged(box, sceneBox(root, frameFrom(records[record + placement.firstStep + i])));
  }
  boxes[leaf] = box;
  let inverse = Frame(inverted(placement.sceneFromGeometry.matrix), placement.sceneFromGeometry.origin);
  let placed = Placed(inverse, member.flags | placement.flags, member.firstNode, member.firstElement, member.instance, record);
  records[placing.firstPlaced + leaf] = recordOfPlaced(placed);
}
