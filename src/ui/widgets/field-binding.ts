import type { BindingApi, BindingParams } from '@tweakpane/core';
import type { Pane } from 'tweakpane';
import type { Vec3 } from '../../geometry/maths/vec3.ts';

interface FieldOf<Kind extends string, Value> {
  readonly kind: Kind;
  readonly label: string;
  readonly value: Value;
  readonly disabled?: boolean;
  /** `finished` is false while a drag goes on. */
  readonly onChange: (value: Value, finished: boolean) => void;
}

interface NumberStyle {
  readonly format?: (value: number) => string;
}

interface DraggedStyle extends NumberStyle {
  /** How much a pixel of dragging adds; an arrow key adds ten times that. */
  readonly perPixel: number;
  /** A number that it refuses goes back to what it was. */
  readonly accepts: (value: number) => boolean;
}

export type Field =
  | (FieldOf<'slider', number> & NumberStyle & { readonly min: number; readonly max: number; readonly step: number })
  | (FieldOf<'vector', Vec3> & DraggedStyle)
  | (FieldOf<'number', number> & DraggedStyle)
  | FieldOf<'switch', boolean>
  | (FieldOf<'choice', string> & { readonly options: readonly { readonly value: string; readonly text: string }[] });

type PaneValue = number | boolean | string | { x: number; y: number; z: number };

function paneValue({ kind, value }: Field): PaneValue {
  return kind === 'vector' ? { x: value[0], y: value[1], z: value[2] } : value;
}

function paneParams(field: Field): BindingParams {
  const { label } = field;
  switch (field.kind) {
    case 'slider':
      return { label, min: field.min, max: field.max, step: field.step, format: field.format };
    case 'number':
    case 'vector':
      return { label, format: field.format, pointerScale: field.perPixel, keyScale: 10 * field.perPixel };
    case 'choice':
      return { label, options: [...field.options] };
    case 'switch':
      return { label };
  }
}

/** Tweakpane ties no label to its inputs. A slider's number box serves the keyboard and screen readers. */
function nameInputs(element: HTMLElement, { kind, label }: Field): void {
  element.querySelectorAll('input, select').forEach((input, index) => {
    input.setAttribute('aria-label', kind === 'vector' ? `${label} ${'XYZ'[index]}` : label);
    if (kind === 'switch') input.setAttribute('role', 'switch');
  });
  element.querySelector('.tp-sldv_t')?.setAttribute('tabindex', '-1');
}

/** One row of a pane, which shows a value that is owned elsewhere. */
export class FieldBinding {
  readonly #target: { value: PaneValue };
  readonly #api: BindingApi;
  #field: Field;
  #refreshing = false;

  constructor(pane: Pane, field: Field) {
    this.#field = field;
    this.#target = { value: paneValue(field) };
    this.#api = pane.addBinding(this.#target, 'value', paneParams(field)) as BindingApi;
    this.#api.on('change', ({ last }) => {
      // Tweakpane reports a refresh as a change too.
      if (!this.#refreshing) this.#report(last);
    });
    nameInputs(this.#api.element, field);
  }

  show(field: Field): void {
    this.#field = field;
    this.#api.disabled = field.disabled ?? false;
    this.#target.value = paneValue(field);
    this.#refreshing = true;
    this.#api.refresh();
    this.#refreshing = false;
  }

  #report(finished: boolean): void {
    const { value } = this.#target;
    const field = this.#field;
    if ('accepts' in field && !(typeof value === 'number' ? [value] : Object.values(value)).every(field.accepts)) {
      // Later, since the pane is still passing the refused value round.
      return queueMicrotask(() => this.show(this.#field));
    }
    const onChange = field.onChange as (value: Field['value'], finished: boolean) => void;
    onChange(typeof value === 'object' ? [value.x, value.y, value.z] : value, finished);
  }
}
