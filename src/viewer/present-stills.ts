import { startOf, stopName, titleOf, tourOf, type TourStop } from '../scene/presentation.ts';
import { box } from './dom.ts';
import type { Presenting } from './presenting.ts';
import type { Stills } from './stills.ts';
import { fullScreenButton, startButton } from './toolbar.ts';
import { Tour } from './tour.ts';

/** For a browser without WebGPU: the poster, and the tour as the pictures that publishing made. */
export function presentStills(
  { host, layout, runtime, document, published = {}, signal }: Presenting,
  stills: Stills,
): void {
  const assets = new Map(published.stills?.map(({ stop, asset }) => [stop, asset]));
  const stops = tourOf({ scene: document }, startOf(document));
  const show = (asset = published.poster?.asset, name = titleOf(document)): void => {
    if (asset) void runtime.jobs.alertOnFailure(stills.show(asset, name));
  };
  const onStop = (stop: TourStop | undefined): void => {
    if (!stop) return;
    layout.setHint();
    show(assets.get(stop.id), stopName(stop));
    const next = assets.get(stops[stops.indexOf(stop) + 1]?.id);
    if (next) stills.fetchAhead(next).catch(() => undefined);
  };
  const tour = new Tour(stops, onStop, signal);
  const restart = startButton(() => {
    tour.reset();
    show();
  });
  layout.notes.append(tour.note);
  layout.bars.append(tour.bar ?? '', box('tools glass', tour.bar && restart, fullScreenButton(host)));

  const lack = isSecureContext
    ? 'a browser with WebGPU, such as a current Chrome, Edge or Safari'
    : 'an address that begins with https';
  if (published.poster) layout.setHint(`These are still pictures. Moving around needs ${lack}.`);
  else layout.explain('This scene cannot be drawn here', `It needs ${lack}.`, 'status');
}
