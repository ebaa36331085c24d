/** The viewer's few building blocks. Text only ever goes in as text nodes. */

const ICONS = {
  start: 'M4 11.2 12 4l8 7.2M6.2 9.6V20h4.3v-5.5h3V20h4.3V9.6',
  orbit: 'M12 9.4a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2M19.6 15A8.2 8.2 0 1 1 18 6.4M18.6 2.8v4.1h-4.1',
  fly: 'M20.5 3.5 3.5 10.4l7 3.1 3.1 7zM10.5 13.5l10-10',
  walk: 'M13.4 3a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3M7 13l1.2-3.2L12.4 8.4l2 3.4 3.1 1.2M12.4 8.4 11 14.5l3.2 2.7.6 3.8M11 14.5 9.8 18 7.5 21',
  previous: 'm14.5 6-6 6 6 6',
  next: 'm9.5 6 6 6-6 6',
  play: 'M8 5.5v13l10.5-6.5z',
  pause: 'M8.5 5.5v13M15.5 5.5v13',
  expand: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  close: 'm6.5 6.5 11 11M17.5 6.5l-11 11',
  about: 'M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17M12 11.3v4.9M12 7.9v.1',
};

export type IconName = keyof typeof ICONS;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string | false | undefined)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export const box = (className: string, ...children: (Node | string | false | undefined)[]): HTMLDivElement =>
  element('div', { className }, ...children);

/** A picture of one path, which screen readers pass over. */
export function drawing(className: string): { svg: SVGSVGElement; draw: (outline: string) => void } {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  const path = svg.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'path'));
  svg.classList.add(className);
  svg.ariaHidden = 'true';
  return { svg, draw: (outline) => path.setAttribute('d', outline) };
}

/** Gives a button its icon, and the name that it is read out by and that its tooltip shows. */
export function label(target: HTMLButtonElement, icon: IconName, name: string): HTMLButtonElement {
  const { svg, draw } = drawing('icon');
  svg.setAttribute('viewBox', '0 0 24 24');
  draw(ICONS[icon]);
  target.replaceChildren(svg);
  return Object.assign(target, { ariaLabel: name, title: name });
}

export const button = (icon: IconName, name: string, onclick: () => void): HTMLButtonElement =>
  label(element('button', { onclick }), icon, name);
