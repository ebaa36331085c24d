// What a triangle shows in place of its material. The numbers are indices into `MESH_VIEWS` in `geometry/looks/mesh-display.ts`.
import super::display::srgbFromLinear;
import super::lighting::{MOSTLY_OWN_LIGHT, Surface, displayOpaque, plainSurface};
import super::view::view;

const CLAY = vec3f(0.5, 0.36, 0.27);
const CLAY_ROUGHNESS = 0.6;
// Along each side of the texture.
const CHECKER_CELLS = 16.0;

// Redder along u and greener along v, so that a turned or mirrored island shows. Without coordinates it is plain grey.
fn checkerColor(uv: vec2f) -> vec3f {
  let cells = CHECKER_CELLS * uv;
  let width = max(fwidth(cells), vec2f(1e-3));
  // The mean of a square wave over the pixel, from its integral.
  let wave = 2.0 * (abs(fract(0.5 * (cells - 0.5 * width)) - 0.5) - abs(fract(0.5 * (cells + 0.5 * width)) - 0.5)) / width;
  let tint = vec3f(0.05 + 0.5 * fract(uv) * fract(uv), 0.3);
  return select(mix(0.45 * tint, 0.45 + 0.4 * tint, 0.5 + 0.5 * wave.x * wave.y), vec3f(0.2), all(uv == vec2f(0.0)));
}

// As `displayOpaque`. Colours are shown in sRGB, and numbers as the bytes that a texture would hold.
fn displayMeshView(surface: Surface, uv: vec2f, inEye: vec3f) -> vec4f {
  let checker = checkerColor(uv);
  var value: vec3f;
  switch view.meshView {
    case 3u: { value = 0.5 + 0.5 * surface.normal; }
    case 4u: { value = srgbFromLinear(surface.color); }
    case 5u: { value = vec3f(surface.roughness); }
    case 6u: { value = vec3f(surface.metallic); }
    case 7u: { value = vec3f(surface.occlusion); }
    case 8u: { value = srgbFromLinear(surface.emissive); }
    default: {
      var matt = plainSurface(select(checker, CLAY, view.meshView == 1u), 0.0, CLAY_ROUGHNESS, surface.normal);
      @if(LIGHT_SHADOWS) { matt.facet = surface.facet; }
      return displayOpaque(matt, inEye);
    }
  }
  return vec4f(value, MOSTLY_OWN_LIGHT);
}
