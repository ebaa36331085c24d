/** Better trees take longer to build, and less time to search. */
export const QUALITIES = ['fast', 'balanced', 'high'] as const;
export type Quality = (typeof QUALITIES)[number];
