// The panorama, wherever nothing solid was drawn. Its alpha of 0 lets the ground's shadow fall on it.
import super::display::{neutralToneMap, srgbFromLinear};
import super::panorama::panoramaLight;
import super::view::{coveringCorner, inPanorama, pixelRay, view};

@group(0) @binding(9) var backdropPanorama: texture_2d<f32>;
@group(0) @binding(10) var backdropSampler: sampler;

@vertex
fn vertexMain(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return coveringCorner(corner);
}

@fragment
fn fragmentMain(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let direction = normalize(pixelRay(position.xy).direction);
  let pixelAngle = max(length(dpdy(direction)), 1e-9);
  let light = panoramaLight(backdropPanorama, backdropSampler, inPanorama(direction), pixelAngle);
  return vec4f(srgbFromLinear(neutralToneMap(view.exposure * view.panoramaIntensity * light)), 0.0);
}
