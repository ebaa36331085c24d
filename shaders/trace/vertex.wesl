// Follows a path's ray to the next place where something happens to it.
import package::bvh::element::{SPLAT, TRIANGLE};
import package::bvh::queries::closestHit;
import package::bvh::ray::{Hit, Ray, isHit};
import package::bvh::surface::{offsetFrom, surfaceAt};
import package::raster::display::srgbFromLinear;
import package::raster::view::unitOrZero;
import super::attributes::spotOn;
import super::bsdf::{Bsdf, bsdfOf, matte};
import super::color::{brightest, lightFromDisplay};
import super::environment::skyLight;
import super::lights::{ENDLESS, emissionAt, emitterDensity, sceneLights, shareOf};
import super::media::{Dive, fogAlong, walkUnder};
import super::random::randomBits;
import super::shading::{finishAt, splatColor};
import super::shot::{keptOf, tracedShot};
@if(SPARED_SPLATS) import super::shot::rayForSplats;
import super::tables::{lookTable, placementTable};

struct Path {
  ray: Ray,
  throughput: vec3f,
  // Of the ray's direction. Zero if no light was sampled in its place.
  density: f32,
  // Of the solid that the ray is in.
  @if(GLASS) absorption: vec3f,
  // Its radius is zero unless the ray has just gone under a surface.
  @if(SUBSURFACE) dive: Dive,
}

// A path goes on from the first two, and ends at the others.
const ON_SURFACE = 0u;
const IN_FOG = 1u;
const IN_SKY = 2u;
// A splat or an unlit surface, whose colour is already fit for a screen.
const ON_PICTURE = 3u;

struct Vertex {
  kind: u32,
  t: f32,
  // Where a ray starts that leaves on the side of `facet`, and one that goes through.
  position: vec3f,
  @if(GLASS || SUBSURFACE) behind: vec3f,
  facet: vec3f,
  bsdf: Bsdf,
  color: vec3f,
  // Weighted against light sampling.
  emitted: vec3f,
  // It darkens where meshes hide it from the lights: a splat, or the sky seen through the ground.
  catchesShadows: bool,
  // Of a surface.
  @if(GLASS || SUBSURFACE) instance: u32,
}

// Reflections at least this sharp show the shadows that splats and the ground catch.
const SHARP_DENSITY = 20.0;

fn isSharp(path: Path) -> bool {
  return path.density == 0.0 || path.density > SHARP_DENSITY;
}

fn skyVertex(path: Path) -> Vertex {
  var vertex: Vertex;
  let found = skyLight(path.ray.direction);
  vertex.kind = IN_SKY;
  vertex.emitted = found.radiance * shareOf(path.density, sceneLights.skyChance * found.density);
  @if(GROUND) if path.ray.direction.y < -1e-6 && path.ray.origin.y > tracedShot.groundHeight {
    vertex.t = (tracedShot.groundHeight - path.ray.origin.y) / path.ray.direction.y;
    vertex.position = path.ray.origin + vertex.t * path.ray.direction;
    vertex.position.y = tracedShot.groundHeight;
    vertex.facet = vec3f(0.0, 1.0, 0.0);
    vertex.catchesShadows = isSharp(path);
  }
  return vertex;
}

// A point of the ray itself, where there is no geometry to step away from.
fn vertexAt(ray: Ray, t: f32, kind: u32, facet: vec3f, color: vec3f) -> Vertex {
  var vertex: Vertex;
  vertex.kind = kind;
  vertex.t = t;
  vertex.position = ray.origin + t * ray.direction;
  vertex.position += facet * (1e-5 * (t + brightest(abs(vertex.position))));
  vertex.facet = facet;
  vertex.bsdf = matte(facet);
  vertex.bsdf.diffuse = color;
  vertex.color = color;
  return vertex;
}

fn hitVertex(path: Path, hit: Hit, capNormal: vec3f, capT: f32) -> Vertex {
  let ray = path.ray;
  let surface = surfaceAt(hit, ray);
  @if(SPLATS) if hit.kind == SPLAT {
    let shown = splatColor(hit, unitOrZero(surface.geometryFromScene * ray.direction));
    var splat = vertexAt(ray, hit.t, ON_PICTURE, vec3f(), shown);
    splat.emitted = lightFromDisplay(shown);
    splat.catchesShadows = isSharp(path);
    return splat;
  }
  var vertex: Vertex;
  vertex.t = hit.t;
  @if(SURFACES) {
    let look = placementTable[hit.instance].look;
    let spot = spotOn(hit.instance, hit.element, hit.kind, hit.uv);
    let fromBehind = dot(surface.normal, ray.direction) > 0.0;
    vertex.facet = select(surface.normal, -surface.normal, fromBehind);
    let finish = finishAt(surface, vertex.facet, spot, ray);
    // A ray that comes through a plane and then sees the back of a surface has entered a solid at its cut.
    @if(SECTIONS) if fromBehind && hit.kind == TRIANGLE && any(capNormal != vec3f()) {
      return vertexAt(ray, capT, ON_SURFACE, capNormal, finish.color);
    }
    vertex.color = finish.color;
    @if(UNLIT) if lookTable[look].unlit != 0u {
      vertex.kind = ON_PICTURE;
      vertex.color = srgbFromLinear(tracedShot.unlitExposure * finish.color);
      vertex.emitted = finish.color;
      return vertex;
    }
    vertex.position = offsetFrom(surface, vertex.facet);
    @if(GLASS || SUBSURFACE) {
      vertex.behind = offsetFrom(surface, -vertex.facet);
      vertex.instance = hit.instance;
    }
    vertex.bsdf = bsdfOf(finish, -ray.direction);
    vertex.emitted = emissionAt(spot, look);
    @if(EMITTERS) {
      let density = emitterDensity(hit.instance, cross(surface.edgeU, surface.edgeV), ray.direction, hit.t);
      vertex.emitted *= shareOf(path.density, density);
    }
  }
  return vertex;
}

// Where the walk is given up, the light leaves again where it went in.
@if(SUBSURFACE)
fn emergedVertex(path: Path) -> Vertex {
  let end = walkUnder(path.ray, path.dive);
  var vertex = vertexAt(path.ray, 0.0, ON_SURFACE, select(path.dive.outwards, end.outwards, end.found), end.weight);
  vertex.position = select(path.dive.entry, offsetFrom(end.surface, end.outwards), end.found);
  return vertex;
}

// The ray to search along for the path's next vertex.
fn searchRay(ray: Ray) -> Ray {
  var search = ray;
  search.tMin = keptOf(ray).tMin;
  search.seed = randomBits();
  @if(SPARED_SPLATS) { search.solidsOnly = true; }
  return search;
}

// `hit` is the closest along `searchRay`.
fn nextVertex(path: Path, hit: Hit) -> Vertex {
  @if(SUBSURFACE) if path.dive.radius > 0.0 {
    return emergedVertex(path);
  }
  var ray = path.ray;
  let kept = keptOf(ray);
  ray.tMin = kept.tMin;
  var vertex: Vertex;
  var found = false;
  // The search runs past the last plane, since a cap is known only by what lies behind it.
  @if(!EMPTY) {
    if isHit(hit) && kept.tMin < kept.tMax {
      vertex = hitVertex(path, hit, kept.capNormal, kept.tMin);
      found = vertex.t <= kept.tMax;
    }
  }
  @if(SPARED_SPLATS) {
    var nearer = rayForSplats(path.ray);
    nearer.tMax = select(nearer.tMax, min(nearer.tMax, vertex.t), found);
    if nearer.tMin < nearer.tMax {
      let splat = closestHit(nearer);
      if isHit(splat) {
        vertex = hitVertex(path, splat, vec3f(), 0.0);
        found = true;
      }
    }
  }
  if !found {
    vertex = skyVertex(path);
  }
  @if(FOG) {
    ray.tMax = select(kept.tMax, min(kept.tMax, vertex.t), found);
    let fog = fogAlong(ray);
    if fog.t < ENDLESS {
      return vertexAt(ray, fog.t, IN_FOG, vec3f(), fog.color);
    }
  }
  return vertex;
}
