/** The largest hook payload or request body. A 5 MB Write, with the old file beside it, takes about half. */
export const MAX_BODY_BYTES = 32 * 1024 * 1024
export const MAX_JSON_DEPTH = 200
export const MAX_JSON_VALUES = 1_000_000
