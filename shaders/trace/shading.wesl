// From a hit to what the surface or the splat is like there.
import package::bvh::ray::{Hit, Ray};
import package::bvh::surface::Surface;
import package::raster::effects::{EffectTexels, Effects, effectsOf, textureFrame};
import package::raster::view::unitOrZero;
import package::splats::stored::shColor;
import super::attributes::{Spot, baseColorAt, cornerUvs, dataAt, decoded, hasTexture, normalAt, storedUvs, texelAt};
import super::bsdf::Finish;
import super::shot::tracedShot;
import super::tables::{
  CLEARCOAT_SLOT, FIRST_EFFECT_SLOT, METALLIC_ROUGHNESS_SLOT, NORMAL_SLOT, TRANSMISSION_SLOT, attributeWords, lookTable,
  placementTable
};

// The least cosine between a shading normal and the eye.
const LEAST_FACING = 0.02;

// In display space. `direction` is the ray's, in the splats' own space.
fn splatColor(hit: Hit, direction: vec3f) -> vec3f {
  let placed = &placementTable[hit.instance];
  // The last two of a shape's five words, as in `splats/stored.wesl`.
  let at = (*placed).colors + 5u * hit.element + 3u;
  let last = attributeWords[at + 1u];
  var color = vec3f(unpack2x16float(attributeWords[at]), unpack2x16float(last & 0xffffu).x);
  // Rows of 2, 3 and 6 quads hold degrees 1, 2 and 3.
  let degree = min(tracedShot.maxShDegree, min((*placed).shQuadsPerRow, 4u) - min((*placed).shQuadsPerRow, 1u));
  if degree > 0u {
    let row = select(hit.element, last >> 16u, (*placed).hasPalette != 0u);
    color += shColor((*placed).shQuad + row * (*placed).shQuadsPerRow, degree, direction);
  }
  return max(color, vec3f());
}

// Tilts a normal that looks away from the eye until it just faces it.
fn facingEye(normal: vec3f, toEye: vec3f) -> vec3f {
  return normalize(normal + max(0.0, LEAST_FACING - dot(normal, toEye)) * toEye);
}

// Applies the normal map in the frame of the triangle's texture coordinates. `side` is -1 on the back of the surface.
fn mappedNormal(normal: vec3f, side: f32, surface: Surface, spot: Spot, look: u32) -> vec3f {
  let uvs = cornerUvs(spot, look, NORMAL_SLOT);
  let texel = texelAt(look, NORMAL_SLOT, uvs * spot.weights).xyz * 2.0 - 1.0;
  let frame = textureFrame(normal, mat2x3f(surface.edgeU, surface.edgeV), mat2x2f(uvs[1] - uvs[0], uvs[2] - uvs[0]));
  let tilt = side * lookTable[look].normalScale * (frame * texel.xy);
  return normalize(tilt + max(texel.z, 1e-3) * normal);
}

fn effectsAt(normal: vec3f, surface: Surface, spot: Spot, look: u32) -> Effects {
  var maps: array<vec4f, 7>;
  for (var i = 0u; i < 7u; i++) {
    maps[i] = vec4f(1.0);
    @if(EFFECT_MAPS) { maps[i] = dataAt(spot, look, FIRST_EFFECT_SLOT + i); }
  }
  let texels = EffectTexels(maps[0], decoded(maps[1]), decoded(maps[2]), maps[3], maps[4], maps[5], maps[6]);
  let factors = lookTable[look].effects;
  var frame: mat2x3f;
  @if(ANISOTROPY) {
    let uvs = storedUvs(spot, factors.grainUvSet);
    frame = textureFrame(normal, mat2x3f(surface.edgeU, surface.edgeV), mat2x2f((uvs[1] - uvs[0]).xy, (uvs[2] - uvs[0]).xy));
  }
  return effectsOf(factors, texels, lookTable[look].ior, normal, frame);
}

// `facet` is the geometric normal on the ray's side.
fn finishAt(surface: Surface, facet: vec3f, spot: Spot, ray: Ray) -> Finish {
  let look = placementTable[spot.instance].look;
  let stored = &lookTable[look];
  let toEye = -ray.direction;
  let given = unitOrZero(normalAt(spot, ray.time) * surface.geometryFromScene);
  let side = select(1.0, -1.0, dot(given, facet) < 0.0);
  let smoothed = select(side * given, facet, all(given == vec3f()));

  var finish: Finish;
  finish.coatNormal = facingEye(smoothed, toEye);
  finish.normal = finish.coatNormal;
  @if(NORMAL_MAPS) if hasTexture(look, NORMAL_SLOT) {
    finish.normal = facingEye(mappedNormal(smoothed, side, surface, spot, look), toEye);
  }
  let factors = dataAt(spot, look, METALLIC_ROUGHNESS_SLOT);
  finish.color = saturate(baseColorAt(spot, look).rgb);
  finish.metallic = saturate((*stored).metallic * factors.b);
  finish.roughness = saturate((*stored).roughness * factors.g);
  finish.specular = (*stored).specular;
  finish.ior = (*stored).ior;
  finish.subsurface = (*stored).subsurface;
  @if(EFFECTS) {
    finish.effects = effectsAt(finish.normal, surface, spot, look);
    finish.specular = finish.effects.specular;
  }
  @if(GLASS) {
    finish.transmission = (*stored).transmission * dataAt(spot, look, TRANSMISSION_SLOT).r;
    finish.solid = (*stored).solid != 0u;
    finish.fromInside = finish.solid && dot(facet, surface.normal) < 0.0;
  }
  @if(CLEARCOAT) {
    finish.clearcoat = select((*stored).clearcoat * dataAt(spot, look, CLEARCOAT_SLOT).r, 0.0, finish.fromInside);
    finish.clearcoatRoughness = (*stored).clearcoatRoughness;
  }
  return finish;
}
