import { frameCount } from '../../geometry/pictures/video-size.ts';
import { DEFAULT_TRACE_SETTINGS } from '../../geometry/rays/trace-settings.ts';
import { defineCommand } from '../command.ts';
import { concerning } from '../errors.ts';
import { Flow } from '../flow/flow.ts';
import { findInputs } from '../inputs.ts';
import { defaultJobs, jobsOption, readJobs } from '../options/jobs.ts';
import { LOOK_OPTIONS } from '../options/look.ts';
import { QUEUE_OPTIONS, readQueuePlace } from '../options/queue.ts';
import { cameraFile, viewOf, VIEW_OPTIONS } from '../options/view.ts';
import { checkOutput, writeOutputs } from '../outputs.ts';
import { checkedOptions } from '../steps/step.ts';
import { checkVideoSize, FILM_OPTIONS, step } from '../steps/video.ts';

export const command = defineCommand({
  summary: "Record a turntable of files, or a flight through a project's saved views.",
  usage: 'FILE... -o OUT.mp4',
  example: 'tessera video engine.glb --mode trace --size 1920x1080 --seconds 6 -o engine.mp4',
  files: 'several',
  options: {
    output: { short: 'o', value: 'OUT.mp4', help: 'The video to write' },
    ...FILM_OPTIONS,
    ...VIEW_OPTIONS,
    ...LOOK_OPTIONS,
    time: { ...LOOK_OPTIONS.time, help: 'Hold animated models at this time; by default they play' },
    jobs: jobsOption('ranges of frames'),
    ...QUEUE_OPTIONS,
  },

  async run(args) {
    const [path, { options, settings }] = [args.required('output'), checkedOptions(step, args)];
    const { look, view: chosen, film } = settings;
    const [place, asked] = [readQueuePlace(args), readJobs(args)];
    await checkOutput(path, ['mp4']);
    const camera = await cameraFile(args);
    const view = await viewOf(chosen, camera);
    checkVideoSize(view);
    const inputs = await findInputs(args.files, { panoramas: true, project: true });
    const [frames, samples] = [frameCount(film), look.trace && (look.trace.samples ?? DEFAULT_TRACE_SETTINGS.samples)];
    const jobs = Math.min(frames, asked ?? (place ? defaultJobs(frames * view.width * view.height, samples) : 1));

    await Flow.run(path, place, async (flow) => {
      flow.plan(jobs);
      const attached = camera ? { camera: [camera] } : {};
      const ranges = Array.from({ length: jobs }, (_, index) =>
        flow.kept({ step, options: { ...options, part: `${index + 1}/${jobs}` }, inputs, attached }),
      );
      const [done, { joinVideos }] = await Promise.all([Promise.all(ranges), import('../../formats/video/join.ts')]);
      const videos = done.map(({ files }) => files[0].blob);
      await writeOutputs([{ path, content: await concerning(path, () => joinVideos(videos, film.framesPerSecond)) }]);
    });
  },
});
