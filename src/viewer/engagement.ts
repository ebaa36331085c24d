/**
 * A viewer that shares its page leaves the wheel and the fingers to that page's scrolling, from the start and whenever
 * the focus has left it, until it is clicked. `root` has the class `engaged` while they move the camera.
 */
export function leaveScrollingToPage(
  host: HTMLElement,
  root: HTMLElement,
  canvas: HTMLCanvasElement,
  signal: AbortSignal,
): void {
  const fillsWindow = (): boolean =>
    host.matches(':fullscreen') ||
    (self === top && host.clientHeight >= innerHeight - 1 && document.documentElement.scrollHeight <= innerHeight + 1);
  const engage = (isClicked: boolean): void => void root.classList.toggle('engaged', isClicked || fillsWindow());
  const holdBack = (event: Event): void => {
    const scrolls = event.type === 'wheel' || (event as PointerEvent).pointerType === 'touch';
    if (!scrolls) engage(true);
    else if (!root.classList.contains('engaged')) event.stopPropagation();
  };
  for (const type of ['wheel', 'pointerdown'])
    root.addEventListener(type, holdBack, { signal, capture: true, passive: true });
  root.addEventListener('click', () => engage(true), { signal });
  root.addEventListener('focusout', ({ relatedTarget }) => engage(root.contains(relatedTarget as Node)), { signal });
  root.addEventListener('keydown', ({ key }) => engage(key !== 'Escape'), { signal });
  addEventListener('blur', () => engage(false), { signal });
  addEventListener('resize', () => engage(root.matches(':focus-within')), { signal });
  document.addEventListener('pointerdown', (event) => event.composedPath().includes(host) || engage(false), { signal });
  engage(false);
  if (fillsWindow() && document.activeElement === document.body) canvas.focus();
}
