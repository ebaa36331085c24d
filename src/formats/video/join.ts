/** Joins videos end to end as one MP4, without encoding them again. */
import {
  BlobSource,
  BufferTarget,
  EncodedPacketSink,
  EncodedVideoPacketSource,
  Input,
  MP4,
  Mp4OutputFormat,
  Output,
  WEBM,
} from 'mediabunny';
import { refuse } from '../format-error.ts';

/** An MP4 has one set of these for all its frames. A codec's level may differ, since a decoder takes any. */
const setUpOf = ({ codec, description, codedWidth, codedHeight }: VideoDecoderConfig): string =>
  JSON.stringify([codec.split('.')[0], codedWidth, codedHeight, description && [...(description as Uint8Array)]]);

/** Each begins with a key frame, and has its frames in the order in which they are shown. */
export async function joinVideos(videos: readonly Blob[], framesPerSecond: number): Promise<Blob> {
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: 'in-memory' }), target: new BufferTarget() });
  let joined: { track: EncodedVideoPacketSource; setUp: string } | undefined;
  let frame = 0;
  for (const video of videos) {
    const track = await new Input({ source: new BlobSource(video), formats: [MP4, WEBM] }).getPrimaryVideoTrack();
    const decoderConfig = await track?.getDecoderConfig();
    if (!track?.codec || !decoderConfig) refuse('a range of its frames is damaged');
    if (!joined) {
      joined = { track: new EncodedVideoPacketSource(track.codec), setUp: setUpOf(decoderConfig) };
      output.addVideoTrack(joined.track, { frameRate: framesPerSecond });
      await output.start();
    }
    if (setUpOf(decoderConfig) !== joined.setUp)
      refuse('its frames were encoded in different ways. Give all workers the same browser');
    for await (const packet of new EncodedPacketSink(track).packets())
      await joined.track.add(packet.clone({ timestamp: frame++ / framesPerSecond, duration: 1 / framesPerSecond }), {
        decoderConfig,
      });
  }
  await output.finalize();
  return new Blob([output.target.buffer!], { type: 'video/mp4' });
}
