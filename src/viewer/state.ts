/** The values of the element's attribute `state`. */
export type ViewerState = 'loading' | 'coarse' | 'sharp' | 'stills' | 'failed';
