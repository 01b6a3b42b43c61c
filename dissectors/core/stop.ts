/** Far above any real nesting of tags and tunnels; it bounds the work that one packet can cause. */
export const MAX_LAYERS = 64;

/** Why dissection ended. */
export const Stop = {
  /** No protocol claims what is left. */
  finished: 0,
  /** The readable bytes end inside a header. */
  cutShort: 1,
  /** A length field is smaller than the header that holds it. */
  badLength: 2,
  tooDeep: 3,
} as const;
export type Stop = (typeof Stop)[keyof typeof Stop];
