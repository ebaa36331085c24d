import { Toggle } from '@base-ui/react/toggle';
import { ToggleGroup } from '@base-ui/react/toggle-group';
import type { ReactNode } from 'react';
import './segmented.css';

interface SegmentedProps<Value extends string> {
  /** The group's accessible name. */
  readonly label: string;
  readonly value: Value | undefined;
  /** `name` is the accessible name, where the text alone is too short to be one. */
  readonly options: readonly { readonly value: Value; readonly text: string; readonly name?: string }[];
  readonly onChange: (value: Value) => void;
}

/** One of a few choices, all in view and one click away. */
export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>): ReactNode {
  return (
    <ToggleGroup className="segmented" aria-label={label} value={value === undefined ? [] : [value]}>
      {options.map((option) => (
        <Toggle key={option.value} value={option.value} aria-label={option.name} onClick={() => onChange(option.value)}>
          {option.text}
        </Toggle>
      ))}
    </ToggleGroup>
  );
}
