// The BVH's hook for surfaces that rays may pass.
import package::bvh::ray::Hit;
import super::attributes::{baseColorAt, spotOn};
import super::tables::{MASK, OPAQUE, lookTable, placementTable};

// No path can find a punctual light through glass, so its shadow rays go straight on and take the glass's colour.
var<private> passesGlass: bool;
var<private> glassTint: vec3f;

// What a pane passes head on.
const PANE_PASSES = 0.92;

fn coverageByAlpha(alpha: f32, look: u32) -> f32 {
  let mode = lookTable[look].alphaMode;
  return select(select(saturate(alpha), step(lookTable[look].alphaCutoff, alpha), mode == MASK), 1.0, mode == OPAQUE);
}

fn surfaceCoverage(hit: Hit) -> f32 {
  let look = placementTable[hit.instance].look;
  let stored = &lookTable[look];
  let base = baseColorAt(spotOn(hit.instance, hit.element, hit.kind, hit.uv), look);
  let coverage = coverageByAlpha(base.a, look);
  @if(GLASS) if passesGlass && (*stored).transmission > 0.0 {
    glassTint *= mix(vec3f(1.0), select(base.rgb, sqrt(base.rgb), (*stored).solid != 0u), coverage);
    return coverage * (1.0 - PANE_PASSES * (*stored).transmission * (1.0 - (*stored).metallic));
  }
  return coverage;
}
