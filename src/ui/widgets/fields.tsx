import { useEffectEvent, useLayoutEffect, useRef, type ReactNode } from 'react';
import { FieldBinding, type Field } from './field-binding.ts';
import { StyledPane } from './pane.ts';
import './fields.css';

/** What calls for new rows. A new drag speed does not, since it would end the drag that caused it. */
const layoutOf = (fields: readonly Field[]): string =>
  JSON.stringify(fields.map((field) => ({ ...field, value: undefined, disabled: undefined, perPixel: undefined })));

/** A Tweakpane pane as a controlled React component. */
export function Fields({ fields }: { fields: readonly Field[] }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const bindings = useRef<FieldBinding[]>([]);
  const bind = useEffectEvent((pane: StyledPane) => fields.map((field) => new FieldBinding(pane, field)));
  const layout = layoutOf(fields);

  useLayoutEffect(() => {
    const pane = new StyledPane({ container: container.current ?? undefined });
    bindings.current = bind(pane);
    return () => pane.dispose();
  }, [layout]);

  useLayoutEffect(() => {
    bindings.current.forEach((binding, index) => binding.show(fields[index]));
  });

  return <div className="fields" ref={container} />;
}
