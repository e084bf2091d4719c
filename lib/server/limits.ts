const KIB = 2 ** 10;
const MIB = 2 ** 20;

export const MOST_BODY_BYTES = 16 * MIB;
/** In the JSON of one request. */
export const MOST_ADS = 50_000;
/** Ads times `top`, which bounds the response. */
export const MOST_CATEGORIES = 250_000;
export const MOST_FILE_ROWS = 250_000;
export const MOST_RESULT_BYTES = 128 * MIB;
/** Large requests that may be arriving, waiting or running at once, in each process. */
export const MOST_QUEUED = 32;
export const REQUEST_TIMEOUT_MS = 60_000;

/** Requests up to these sizes take about a millisecond, and are answered on the event loop. */
export const MOST_SMALL_BYTES = 64 * KIB;
export const MOST_SMALL_CATEGORIES = 256;
