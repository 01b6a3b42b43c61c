/** What capture tools write at most, unless the file declares a larger snapshot length. */
export const USUAL_MAX_RECORD_BYTES = 262_144;
export const MAX_RECORD_BYTES = 16 * 1024 * 1024;
/** Sections and interfaces are kept as objects, so a file of nothing else must not fill the heap. */
export const MAX_INTERFACES_AND_SECTIONS = 100_000;
