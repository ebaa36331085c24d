/** Whether the tests include the slowest ones, whose ground quicker tests also cover. */
export const RUNS_ALL: boolean = process.env.TESSERA_GPU === 'hardware' || Boolean(process.env.TESSERA_ALL);
