import { Workbench } from '../workbench/workbench.ts';

/** The workbench that this page's panels show. A page has one, since they share its keyboard, its drops and its address. */
export const workbench = new Workbench();
