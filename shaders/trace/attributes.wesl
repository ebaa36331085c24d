// Vertex attributes and texels at a point of an element.
import package::bvh::element::{CURVE, POINT};
import package::raster::display::linearFromSrgb;
import super::tables::{ABSENT, BASE_COLOR_SLOT, atlasSampler, attributeWords, lookTable, placementTable, textureAtlas};

// A blend of three vertices of a placement.
struct Spot {
  instance: u32,
  vertices: vec3u,
  weights: vec3f,
}

fn spotOn(instance: u32, element: u32, kind: u32, uv: vec2f) -> Spot {
  @if(STRANDS) if kind == POINT {
    return Spot(instance, vec3u(element), vec3f(1.0, 0.0, 0.0));
  }
  @if(STRANDS) if kind == CURVE {
    let ends = placementTable[instance].indices + 2u * element;
    return Spot(instance, vec2u(attributeWords[ends], attributeWords[ends + 1u]).xyy, vec3f(1.0 - uv.x, uv.x, 0.0));
  }
  return Spot(instance, threeWords(placementTable[instance].indices + 3u * element), vec3f(1.0 - uv.x - uv.y, uv));
}

fn threeWords(first: u32) -> vec3u {
  return vec3u(attributeWords[first], attributeWords[first + 1u], attributeWords[first + 2u]);
}

// As columns.
fn cornerVectors(first: u32, spot: Spot) -> mat3x3f {
  let at = first + 3u * spot.vertices;
  return mat3x3f(bitcast<vec3f>(threeWords(at.x)), bitcast<vec3f>(threeWords(at.y)), bitcast<vec3f>(threeWords(at.z)));
}

// In geometry space, from the pose nearest in time. Zero where there is none.
fn normalAt(spot: Spot, time: f32) -> vec3f {
  let placed = &placementTable[spot.instance];
  if (*placed).normals == ABSENT {
    return vec3f();
  }
  let pose = u32(time * f32((*placed).steps - 1u) + 0.5);
  return cornerVectors((*placed).normals + 3u * pose * (*placed).vertexCount, spot) * spot.weights;
}

// A column of (u, v, 1) for each corner, or zeros where there are none.
fn storedUvs(spot: Spot, uvSet: u32) -> mat3x3f {
  let placed = &placementTable[spot.instance];
  let first = select((*placed).firstUvs, (*placed).secondUvs, uvSet == 1u);
  if first == ABSENT {
    return mat3x3f();
  }
  let at = first + 2u * spot.vertices;
  let u = bitcast<vec3f>(vec3u(attributeWords[at.x], attributeWords[at.y], attributeWords[at.z]));
  let v = bitcast<vec3f>(vec3u(attributeWords[at.x + 1u], attributeWords[at.y + 1u], attributeWords[at.z + 1u]));
  return transpose(mat3x3f(u, v, vec3f(1.0)));
}

fn cornerUvs(spot: Spot, look: u32, slot: u32) -> mat3x2f {
  return lookTable[look].slots[slot].transform * storedUvs(spot, lookTable[look].slots[slot].uvSet);
}

fn hasTexture(look: u32, slot: u32) -> bool {
  return lookTable[look].slots[slot].size.x > 0.0;
}

const CLAMP_TO_EDGE = 1u;
const MIRROR_REPEAT = 2u;

// As stored. A border of one texel repeats the far side, so only the other wrap modes have to stay clear of it.
fn texelAt(look: u32, slot: u32, uv: vec2f) -> vec4f {
  let used = &lookTable[look].slots[slot];
  let mirrored = 1.0 - abs(1.0 - 2.0 * fract(0.5 * uv));
  let inside = clamp(select(uv, mirrored, (*used).wrap == vec2u(MIRROR_REPEAT)) * (*used).size, vec2f(0.5), (*used).size - 0.5);
  var place = select(fract(uv) * (*used).size, inside, (*used).wrap >= vec2u(CLAMP_TO_EDGE));
  place = select(place, floor(place) + 0.5, (*used).nearest != 0u);
  let inAtlas = ((*used).corner + place) / vec2f(textureDimensions(textureAtlas));
  return textureSampleLevel(textureAtlas, atlasSampler, inAtlas, (*used).layer, 0.0);
}

// White, which changes no factor, where the material has no such texture.
fn dataAt(spot: Spot, look: u32, slot: u32) -> vec4f {
  @if(TEXTURES) if hasTexture(look, slot) {
    return texelAt(look, slot, cornerUvs(spot, look, slot) * spot.weights);
  }
  return vec4f(1.0);
}

fn decoded(stored: vec4f) -> vec4f {
  return vec4f(linearFromSrgb(stored.rgb), stored.a);
}

fn baseColorAt(spot: Spot, look: u32) -> vec4f {
  var color = lookTable[look].baseColor;
  @if(TEXTURES) { color *= decoded(dataAt(spot, look, BASE_COLOR_SLOT)); }
  @if(VERTEX_COLORS) if placementTable[spot.instance].colors != ABSENT {
    var blend = vec4f();
    for (var corner = 0u; corner < 3u; corner++) {
      let word = attributeWords[placementTable[spot.instance].colors + spot.vertices[corner]];
      blend += spot.weights[corner] * decoded(unpack4x8unorm(word));
    }
    color *= blend;
  }
  return color;
}
