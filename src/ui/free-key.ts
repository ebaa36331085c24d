/** A switch is an input that takes no text. */
const OWNS_ALL_KEYS = 'input:not([type=checkbox], [type=color], [readonly]), textarea';
const OWNS_PLAIN_KEYS = `${OWNS_ALL_KEYS}, select, [role=dialog], [role=menu]`;
const OWNS_SPACE = 'button, input, summary, [role=switch], [role=checkbox], [role=radio], [role=tab]';

/** Whether a key is of no use to the control that has the focus. */
export function isFreeKey({ key, ctrlKey, metaKey, defaultPrevented, target }: KeyboardEvent): boolean {
  const isWithin = (owners: string): boolean => target instanceof Element && target.closest(owners) !== null;
  if (defaultPrevented || isWithin(ctrlKey || metaKey ? OWNS_ALL_KEYS : OWNS_PLAIN_KEYS)) return false;
  return !(key === ' ' && isWithin(OWNS_SPACE));
}
