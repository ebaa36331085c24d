// The top level's buffer holds its nodes, then a `Placed` for each leaf, then the `Placement`s that the CPU writes.
import super::box::largestOf;
import super::node::Record;

// Scene space is world space moved so that the scene is near zero. A position in it is the sum of two floats, which
// keeps an object accurate however far it is from the others.
struct FarPosition {
  rounded: vec3f,
  rest: vec3f,
}

fn difference(a: FarPosition, b: FarPosition) -> vec3f {
  // The `max` changes no value. It stops a compiler from reordering the sum, which would round the rests away.
  return max(a.rounded - b.rounded, vec3f(-3.0e38)) + (a.rest - b.rest);
}

// A matrix in either direction, and where the geometry's zero is.
struct Frame {
  matrix: mat3x3f,
  origin: FarPosition,
}

// An instance as the caller gave it. `placements.ts` writes it.
struct Placement {
  sceneFromGeometry: Frame,
  object: u32,
  opacity: f32,
  flags: u32,
  // How many records after its own its timed transforms start.
  firstStep: u32,
  stepCount: u32,
}

// One bottom tree of an instance: all that a ray needs to enter it.
struct Placed {
  geometryFromScene: Frame,
  flags: u32,
  firstNode: u32,
  firstElement: u32,
  // The index that the caller knows the instance by, and its record.
  id: u32,
  placement: u32,
}

// The low six flags are the kinds of ray that see the instance. The tree's kind, steps and page follow these.
const CUTOUT = 0x40u;
// It has a cut-out or an opacity, or another instance of its joined tree has.
const TRANSLUCENT = 0x80u;
const MOVING = 0x100u;
// The tree holds some instances that follow this one too, and each element's index says whose it is.
const JOINED = 0x40000u;
const MEMBER_SHIFT = 21u;

// How many instances after the tree's first an element belongs to, and its index there.
fn memberAndIndex(flags: u32, index: u32) -> vec2u {
  return select(vec2u(0u, index), vec2u(index >> MEMBER_SHIFT, index % (1u << MEMBER_SHIFT)), (flags & JOINED) != 0u);
}

fn kindIn(flags: u32) -> u32 {
  return (flags >> 9u) & 3u;
}

fn stepsIn(flags: u32) -> u32 {
  return (flags >> 11u) & 0x7fu;
}

fn pageIn(flags: u32) -> u32 {
  return flags >> 19u;
}

fn frameFrom(record: Record) -> Frame {
  let x = bitcast<vec4f>(record.a);
  let y = bitcast<vec4f>(record.b);
  let z = bitcast<vec4f>(record.c);
  return Frame(mat3x3f(x.xyz, y.xyz, z.xyz), FarPosition(vec3f(x.w, y.w, z.w), bitcast<vec3f>(record.d.xyz)));
}

fn placementFrom(record: Record) -> Placement {
  return Placement(frameFrom(record), record.d.w, bitcast<f32>(record.e.x), record.e.y, record.e.z, record.e.w);
}

fn placedFrom(record: Record) -> Placed {
  return Placed(frameFrom(record), record.d.w, record.e.x, record.e.y, record.e.z, record.e.w);
}

fn recordOfPlaced(placed: Placed) -> Record {
  let frame = placed.geometryFromScene;
  return Record(
    bitcast<vec4u>(vec4f(frame.matrix[0], frame.origin.rounded.x)),
    bitcast<vec4u>(vec4f(frame.matrix[1], frame.origin.rounded.y)),
    bitcast<vec4u>(vec4f(frame.matrix[2], frame.origin.rounded.z)),
    vec4u(bitcast<vec3u>(frame.origin.rest), placed.flags),
    vec4u(placed.firstNode, placed.firstElement, placed.id, placed.placement),
  );
}

// The columns are scaled to about 1 first, so that the determinant of a huge or tiny transform fits a float.
fn inverted(m: mat3x3f) -> mat3x3f {
  let perSize = 1.0 / vec3f(largestOf(abs(m[0])), largestOf(abs(m[1])), largestOf(abs(m[2])));
  let x = m[0] * perSize.x;
  let y = m[1] * perSize.y;
  let z = m[2] * perSize.z;
  let factors = perSize / dot(cross(x, y), z);
  return transpose(mat3x3f(cross(y, z) * factors.x, cross(z, x) * factors.y, cross(x, y) * factors.z));
}
