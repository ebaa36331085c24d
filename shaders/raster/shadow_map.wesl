// The depth of triangles as a light sees them. MASK cuts by alpha, which TEXTURED reads from the base colour's texture,
// and CUT leaves out what the section planes take away.
import super::material::{baseColorSampler, baseColorTexture, material, slotTexel};
import super::sections::isCutAway;
import super::vertices::{linearColor, pieceOf, storedPosition, storedUvs};
import super::view::{NOWHERE, clipPosition, eyePosition, slotOf};

struct Varyings {
  @builtin(position) clip: vec4f,
  @if(CUT) @location(0) inEye: vec3f,
  @if(MASK) @location(1) alpha: f32,
  @if(TEXTURED) @location(2) uvs: vec4f,
}

@vertex
fn vertexMain(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
  var out: Varyings;
  out.clip = NOWHERE;
  let drawn = slotOf(instance, pieceOf(vertex));
  if (drawn.isEmpty) { return out; }
  let inEye = eyePosition(drawn.placement, storedPosition(vertex));
  out.clip = clipPosition(inEye);
  @if(CUT) { out.inEye = inEye; }
  @if(MASK) { out.alpha = linearColor(vertex).a; }
  @if(TEXTURED) { out.uvs = storedUvs(vertex); }
  return out;
}

@fragment
fn fragmentMain(in: Varyings) {
  @if(MASK) {
    var alpha = material.baseColor.a * in.alpha;
    @if(TEXTURED) { alpha *= slotTexel(material.baseColorSlot, baseColorTexture, baseColorSampler, in.uvs).a; }
    if (alpha < material.alphaCutoff) { discard; }
  }
  @if(CUT) if (isCutAway(in.inEye)) { discard; }
}
