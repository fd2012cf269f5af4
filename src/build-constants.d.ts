/** Filled in by scripts/build.js. */
declare const HOLDFAST_BUILD: string;
declare const HOLDFAST_VERSION: string;
