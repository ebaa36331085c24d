// From the texels that have an owner to probes, and from their looks to whole maps. Looks are the LOOK of
// `geometry/looks/appearance.ts`.
import package::remesh::slice::{THREADS, NONE, itemOf};
import super::atlas::{atlasSide, flatCornersOf, nearestWeights, verticesOf};

@group(0) @binding(10) var<storage, read> atlasPositions: array<f32>;
@group(0) @binding(11) var<storage, read> atlasNormals: array<f32>;
// By texel: its triangle plus one, or zero.
@group(0) @binding(12) var<storage, read> owners: array<u32>;
@group(0) @binding(13) var<storage, read> ownedTexels: array<u32>;
// Where this batch starts in `ownedTexels`.
@group(0) @binding(14) var<uniform> firstProbe: u32;
@group(0) @binding(15) var<storage, read_write> probes: array<f32>;
@group(0) @binding(16) var<storage, read_write> looks: array<vec4u>;
@group(0) @binding(17) var<storage, read_write> colorMap: array<u32>;
@group(0) @binding(18) var<storage, read_write> finishMap: array<u32>;
@group(0) @binding(19) var<storage, read_write> glowMap: array<u32>;
@group(0) @binding(20) var<storage, read_write> normalMap: array<u32>;
// For each word of a look, the bits that are set in some texel, and then those that are clear in some.
@group(0) @binding(21) var<storage, read_write> seenBits: array<atomic<u32>, 8>;
// By texel: the nearest one that has an owner.
@group(0) @binding(22) var<storage, read_write> donors: array<u32>;
@group(0) @binding(23) var<uniform> isAlongRows: u32;

const FLAT = 0xffff8080u;
// A source that is turned further than this cosine is another surface, such as the face beside a cut or a sheet's rim.
const MIN_COSINE = 0.3;

fn positionOf(vertex: u32) -> vec3f {
  return vec3f(atlasPositions[3u * vertex], atlasPositions[3u * vertex + 1u], atlasPositions[3u * vertex + 2u]);
}

fn normalOf(vertex: u32) -> vec3f {
  return vec3f(atlasNormals[3u * vertex], atlasNormals[3u * vertex + 1u], atlasNormals[3u * vertex + 2u]);
}

fn placeOf(texel: u32) -> vec2f {
  return vec2f(f32(texel % atlasSide), f32(texel / atlasSide)) + 0.5;
}

fn unit(vector: vec3f) -> vec3f {
  let largest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
  return select(vec3f(), normalize(vector / largest), largest > 1e-37);
}

struct Spot {
  position: vec3f,
  normal: vec3f,
  // The directions in which u and v grow.
  alongU: vec3f,
  alongV: vec3f,
}

fn spotAt(texel: u32) -> Spot {
  let three = verticesOf(owners[texel] - 1u);
  let corners = flatCornersOf(owners[texel] - 1u);
  let weights = nearestWeights(corners, placeOf(texel)).xyz;
  let start = positionOf(three.x);
  let edges = mat2x3f(positionOf(three.y) - start, positionOf(three.z) - start);
  let uv = mat2x2f(corners[1] - corners[0], corners[2] - corners[0]);
  let orientation = sign(determinant(uv));
  return Spot(
    start + edges * weights.yz,
    unit(mat3x3f(normalOf(three.x), normalOf(three.y), normalOf(three.z)) * weights),
    orientation * unit(edges * vec2f(uv[1].y, -uv[0].y)),
    orientation * unit(edges * vec2f(-uv[1].x, uv[0].x)),
  );
}

@compute @workgroup_size(THREADS)
fn placeProbes(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let probe = itemOf(id, thread);
  if probe == NONE {
    return;
  }
  let spot = spotAt(ownedTexels[firstProbe + probe]);
  for (var axis = 0u; axis < 3u; axis++) {
    probes[6u * probe + axis] = spot.position[axis];
    probes[6u * probe + 3u + axis] = spot.normal[axis];
  }
}

// Brings each look's normal into glTF's tangent space, with red along u and green against v.
@compute @workgroup_size(THREADS)
fn turnNormals(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let probe = itemOf(id, thread);
  if probe == NONE {
    return;
  }
  let packed = looks[probe].w;
  let spot = spotAt(ownedTexels[firstProbe + probe]);
  let source = vec3f((vec3u(packed) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 511.5 - 1.0;
  let right = unit(spot.alongU - spot.normal * dot(spot.normal, spot.alongU));
  let across = cross(spot.normal, right);
  let turned = source * mat3x3f(right, across * -sign(dot(across, spot.alongV)), spot.normal);
  // A flipped source face is seen from its back.
  let pixel = pack4x8unorm(vec4f(0.5 + 0.5 * sign(turned.z) * turned, 1.0));
  looks[probe].w = select(pixel, FLAT, packed == 0u || abs(turned.z) < MIN_COSINE || all(right == vec3f()));
}

fn noteBits(index: u32, bits: u32) {
  if (bits & ~atomicLoad(&seenBits[index])) != 0u {
    atomicOr(&seenBits[index], bits);
  }
}

fn paint(texel: u32, look: vec4u) {
  colorMap[texel] = look.x;
  finishMap[texel] = look.y;
  glowMap[texel] = look.z;
  normalMap[texel] = look.w;
}

@compute @workgroup_size(THREADS)
fn storeLooks(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let probe = itemOf(id, thread);
  if probe == NONE {
    return;
  }
  let look = looks[probe];
  paint(ownedTexels[firstProbe + probe], look);
  for (var word = 0u; word < 4u; word++) {
    noteBits(word, look[word]);
    noteBits(4u + word, ~look[word]);
  }
}

fn gapTo(donor: u32, texel: u32) -> f32 {
  let apart = placeOf(donor) - placeOf(texel);
  return select(dot(apart, apart), 1e30, donor == NONE);
}

// A thread carries the nearest donor so far along a line and back (Danielsson 1980). Columns go first, and then rows.
@compute @workgroup_size(THREADS)
fn findDonors(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let line = itemOf(id, thread);
  var carried = NONE;
  for (var turn = 0u; turn < 2u * atlasSide && line != NONE; turn++) {
    let along = min(turn, 2u * atlasSide - 1u - turn);
    let texel = select(along * atlasSide + line, line * atlasSide + along, isAlongRows != 0u);
    let isFirstVisit = isAlongRows == 0u && turn < atlasSide;
    let known = select(donors[texel], select(NONE, texel, owners[texel] != 0u), isFirstVisit);
    carried = select(carried, known, gapTo(known, texel) <= gapTo(carried, texel));
    donors[texel] = carried;
  }
}

// Pads the charts, so that no mip level shows a gap.
@compute @workgroup_size(THREADS)
fn fillGaps(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let texel = itemOf(id, thread);
  if texel != NONE && donors[texel] != texel {
    let donor = donors[texel];
    paint(texel, vec4u(colorMap[donor], finishMap[donor], glowMap[donor], normalMap[donor]));
  }
}
