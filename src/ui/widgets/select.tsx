import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import './select.css';

export interface SelectOption<Value extends string> {
  readonly value: Value;
  readonly text: string;
  /** The heading that it stands under. */
  readonly group?: string;
}

interface SelectProps<Value extends string> {
  /** The accessible name, and the tooltip. */
  readonly label: string;
  readonly value: Value;
  readonly options: readonly SelectOption<Value>[];
  readonly onChange: (value: Value) => void;
}

/** One of many choices. It is the browser's own list, which copes with hundreds and finds one by typing. */
export function Select<Value extends string>({ label, value, options, onChange }: SelectProps<Value>): ReactNode {
  const optionsIn = (group: string | undefined): ReactNode =>
    options
      .filter((option) => option.group === group)
      .map((option) => (
        <option key={option.value} value={option.value}>
          {option.text}
        </option>
      ));
  return (
    <span className="select">
      <select aria-label={label} title={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
        {optionsIn(undefined)}
        {[...new Set(options.flatMap(({ group }) => group ?? []))].map((group) => (
          <optgroup key={group} label={group}>
            {optionsIn(group)}
          </optgroup>
        ))}
      </select>
      <ChevronDown aria-hidden />
    </span>
  );
}
