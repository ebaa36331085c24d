// What a query reads: the top level, and one page of bottom levels.
import super::element::{Element, shapeOf};
import super::instance::{FarPosition, Frame, Placement, Placed, MOVING, difference, frameFrom, inverted, pageIn, placementFrom, stepsIn};
import super::node::Record;

@group(1) @binding(8) var<storage, read> bvhTop: array<Record>;
@group(1) @binding(9) var<storage, read> bvhNodes: array<Record>;
@group(1) @binding(10) var<storage, read> bvhElements: array<Element>;
@group(1) @binding(11) var<uniform> bvhPage: u32;

fn isOnBoundPage(placed: Placed) -> bool {
  @if(BVH_PAGES) return pageIn(placed.flags) == bvhPage;
  @if(!BVH_PAGES) return true;
}

fn placementAt(record: u32) -> Placement {
  return placementFrom(bvhTop[record]);
}

struct Between {
  step: u32,
  share: f32,
}

// Of two or more steps, evenly spaced over times 0 to 1.
fn betweenSteps(count: u32, time: f32) -> Between {
  let at = saturate(time) * f32(count - 1u);
  let first = min(u32(at), count - 2u);
  return Between(first, at - f32(first));
}

fn sceneFromGeometryAt(record: u32, time: f32) -> Frame {
  let placement = placementAt(record);
  @if(BVH_MOVING) if placement.stepCount > 1u {
    let between = betweenSteps(placement.stepCount, time);
    let a = frameFrom(bvhTop[record + placement.firstStep + between.step]);
    let b = frameFrom(bvhTop[record + placement.firstStep + between.step + 1u]);
    let origin = FarPosition(a.origin.rounded, a.origin.rest + between.share * difference(b.origin, a.origin));
    return Frame(a.matrix + between.share * (b.matrix - a.matrix), origin);
  }
  return placement.sceneFromGeometry;
}

fn geometryFromSceneAt(placed: Placed, time: f32) -> Frame {
  @if(BVH_MOVING) if (placed.flags & MOVING) != 0u {
    let forward = sceneFromGeometryAt(placed.placement, time);
    return Frame(inverted(forward.matrix), forward.origin);
  }
  return placed.geometryFromScene;
}

// Where a leaf's first step is stored.
fn storedAt(firstElement: u32, flags: u32, leaf: u32) -> u32 {
  @if(BVH_DEFORMING) return firstElement + leaf * stepsIn(flags);
  @if(!BVH_DEFORMING) return firstElement + leaf;
}

fn shapeAt(stored: u32, flags: u32, time: f32) -> mat3x3f {
  @if(BVH_DEFORMING) if stepsIn(flags) > 1u {
    let between = betweenSteps(stepsIn(flags), time);
    let a = shapeOf(bvhElements[stored + between.step]);
    let change = shapeOf(bvhElements[stored + between.step + 1u]) - a;
    // Spelled out, so that a corner comes to the same bits in each triangle that shares it.
    let share = vec3f(between.share);
    return mat3x3f(fma(change[0], share, a[0]), fma(change[1], share, a[1]), fma(change[2], share, a[2]));
  }
  return shapeOf(bvhElements[stored]);
}
