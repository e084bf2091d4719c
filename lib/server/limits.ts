const KIB = 2 ** 10;
const MIB = 2 ** 20;

export const MAX_BODY_BYTES = 16 * MIB;
/** In the JSON of one request. */
export const MAX_ADS = 50_000;
/** Ads times `top`, which bounds the response. */
export const MAX_CATEGORIES = 250_000;
export const MAX_FILE_ROWS = 250_000;
export const MAX_RESULT_BYTES = 128 * MIB;
/** Large requests that may be arriving, waiting or running at once, in each process. */
export const MAX_QUEUED = 32;
export const REQUEST_TIMEOUT_MS = 60_000;

/** Requests up to these sizes take about a millisecond, and are answered on the event loop. */
export const MAX_SMALL_BYTES = 64 * KIB;
export const MAX_SMALL_CATEGORIES = 256;
