/** What capture tools write at most, unless the file declares a larger snapshot length. */
export const USUAL_MAX_RECORD_BYTES = 262_144;
export const MAX_RECORD_BYTES = 16 * 1024 * 1024;
/** Sections and interfaces are kept as objects, so a file of nothing else must not fill the heap. */
export const MAX_INTERFACES_AND_SECTIONS = 100_000;
/** In one pcapng block. Later ones are ignored. */
export const MAX_OPTIONS = 1024;
/** Of the blocks that describe one file's sections and interfaces, which are kept in memory. */
export const MAX_DESCRIPTION_BYTES = 16 * 1024 * 1024;
/** Twice happens, as when a web server compresses a download that already was. */
export const MAX_COMPRESSION_LAYERS = 2;
/**
 * A compressed file may give this many times its size, beyond the allowance. gzip cannot pass 1,032, and
 * zstd makes about 3,000 of offloaded 64 KiB frames that hold nothing but zeros.
 */
export const MAX_EXPANSION = 8000;
export const EXPANSION_ALLOWANCE_BYTES = 64 * 1024 * 1024;
/** Decompression stops before it fills the disk. */
export const MIN_FREE_DISK_BYTES = 128 * 1024 * 1024;
