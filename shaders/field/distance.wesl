// The signed distance to a closed mesh of small triangles: exact beside it, and carried outwards by jump flooding.
import package::remesh::slice::{THREADS, NONE, itemOf};
import package::remesh::triangle::{loadTriangle, sourceVertex, awayFrom, lengthSquared};
import super::dense::{fieldSize, indexOf, cornerAt, inGrid};

// 0 lowers the distances; 1 then finds the lowest triangle that equals each, as in `remesh/distance.wesl`.
@group(0) @binding(10) var<uniform> naming: u32;
@group(0) @binding(11) var<uniform> jump: vec3i;
// Distances are clamped to plus and minus this.
@group(0) @binding(12) var<uniform> limit: f32;
@group(0) @binding(13) var<storage, read_write> squaredDistances: array<atomic<u32>>;
@group(0) @binding(14) var<storage, read_write> nearest: array<atomic<u32>>;
// How the winding number changes from the corner before, along z.
@group(0) @binding(15) var<storage, read_write> windings: array<atomic<i32>>;
// The closest point so far, in 21 bits an axis. Zero means none.
@group(0) @binding(16) var<storage, read> closest: array<vec2u>;
@group(0) @binding(17) var<storage, read_write> closer: array<vec2u>;
@group(0) @binding(18) var<storage, read_write> values: array<f32>;

const POINT_STEPS = 2048.0;
const SNAP_STEPS = 256.0;

fn packPoint(point: vec3f) -> vec2u {
  let steps = vec3u(round(POINT_STEPS * point));
  return vec2u(steps.x | (steps.z << 21u), steps.y | ((steps.z >> 11u) << 21u));
}

fn squaredDistanceTo(words: vec2u, corner: vec3i) -> f32 {
  let steps = vec3u(words & vec2u(0x1fffffu), (words.x >> 21u) | ((words.y >> 21u) << 11u));
  return select(lengthSquared(vec3f(steps) / POINT_STEPS - vec3f(corner)), 1e12, words.x == 0u);
}

@compute @workgroup_size(THREADS)
fn measure(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index == NONE {
    return;
  }
  let t = loadTriangle(index);
  let low = max(vec3i(ceil(min(t.a, min(t.b, t.c)) - 1.0)), vec3i(0));
  let high = min(vec3i(max(t.a, max(t.b, t.c)) + 1.0), fieldSize - 1);
  for (var z = low.z; z <= high.z; z++) {
    for (var y = low.y; y <= high.y; y++) {
      for (var x = low.x; x <= high.x; x++) {
        let corner = vec3i(x, y, z);
        let word = ~bitcast<u32>(lengthSquared(awayFrom(t, vec3f(corner))));
        let best = atomicLoad(&squaredDistances[indexOf(corner)]);
        if naming == 0u && word > best {
          atomicMax(&squaredDistances[indexOf(corner)], word);
        } else if naming == 1u && word == best {
          atomicMax(&nearest[indexOf(corner)], ~index);
        }
      }
    }
  }
}

// Twice the signed area that an edge spans with the origin, doubled again and never zero: an edge through the origin
// passes it on one side, and the same edge run backwards on the other.
fn sideOf(p: vec2i, q: vec2i) -> i32 {
  return 2 * (p.x * q.y - p.y * q.x) + select(sign(q.x - p.x), sign(p.y - q.y), p.y != q.y);
}

// Vertices are snapped and the tests are in integers, so that no column slips between two triangles or meets both.
@compute @workgroup_size(THREADS)
fn wind(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = itemOf(id, thread);
  if index == NONE {
    return;
  }
  let a = sourceVertex(3u * index);
  let b = sourceVertex(3u * index + 1u);
  let c = sourceVertex(3u * index + 2u);
  let low = vec3i(min(a, min(b, c)));
  let high = vec3i(max(a, max(b, c)) + 0.01);
  for (var y = low.y; y <= high.y; y++) {
    for (var x = low.x; x <= high.x; x++) {
      let column = vec2i(x, y) * i32(SNAP_STEPS);
      let p = vec2i(round(SNAP_STEPS * a.xy)) - column;
      let q = vec2i(round(SNAP_STEPS * b.xy)) - column;
      let r = vec2i(round(SNAP_STEPS * c.xy)) - column;
      let sides = vec3i(sideOf(q, r), sideOf(r, p), sideOf(p, q));
      if all(sides > vec3i(0)) || all(sides < vec3i(0)) {
        let height = dot(vec3f(sides), vec3f(a.z, b.z, c.z)) / f32(sides.x + sides.y + sides.z);
        let corner = vec3i(x, y, i32(ceil(height)));
        if inGrid(corner) {
          atomicAdd(&windings[indexOf(corner)], -sign(sides.x));
        }
      }
    }
  }
}

@compute @workgroup_size(THREADS)
fn seed(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let index = ~atomicLoad(&nearest[item]);
  if index != NONE {
    let corner = vec3f(cornerAt(item));
    closer[item] = packPoint(corner - awayFrom(loadTriangle(index), corner));
  }
}

@compute @workgroup_size(THREADS)
fn flood(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  let corner = cornerAt(item);
  let before = closest[indexOf(max(corner - jump, vec3i(0)))];
  let after = closest[indexOf(min(corner + jump, fieldSize - 1))];
  let other = select(after, before, squaredDistanceTo(before, corner) < squaredDistanceTo(after, corner));
  let own = closest[item];
  closer[item] = select(own, other, squaredDistanceTo(other, corner) < squaredDistanceTo(own, corner));
}

// A thread takes a column.
@compute @workgroup_size(THREADS)
fn signColumns(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let item = itemOf(id, thread);
  if item == NONE {
    return;
  }
  var winding = 0;
  for (var corner = cornerAt(item); corner.z < fieldSize.z; corner.z++) {
    let index = indexOf(corner);
    winding += atomicLoad(&windings[index]);
    values[index] = select(1.0, -1.0, winding > 0) * min(limit, sqrt(squaredDistanceTo(closest[index], corner)));
  }
}
