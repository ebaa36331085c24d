// What training remembers of a splat, besides Adam's moments.
struct Record {
  // Since the last densification: the sum of the pixels' pulls on its centre, and how many views it was blended in.
  pull: f32,
  views: f32,
  updates: f32,
  // The last step that blended it.
  lastSeen: f32,
  // What taking it away would have cost the views from step `since` on.
  worth: f32,
  since: f32,
}
