export const MIB = 2 ** 20;

export const MAX_BODY_MIB = 16;
/** In the JSON of one request. */
export const MAX_ADS = 50_000;
/** Ads times `top`, which bounds the response. */
export const MAX_CATEGORIES = 250_000;
export const MAX_FILE_ROWS = 250_000;
export const MAX_RESULT_MIB = 128;
/** Large requests that may be arriving, waiting or running at once, in each process. */
export const MAX_QUEUED = 32;
/** Ads of thorough requests that may be under way at once, in each process: some seconds of work. */
export const MAX_THOROUGH_ADS = 2048;
/** A request counts for at most this many of those, as long ones take turns with short ones. */
export const MAX_THOROUGH_SHARE = 256;

// A request within these limits is small: it takes about a millisecond, and runs on the event loop.
export const MAX_SMALL_BYTES = 64 * 1024;
export const MAX_SMALL_CATEGORIES = 256;
/** What `explain`, `exact` or `alpha` adds to `top` when a request's ads × top is held to MAX_SMALL_CATEGORIES. */
export const SLOW_OPTION_COST = 32;
/** The largest `top`, and the longest `block`, of a small match request. */
export const MAX_SMALL_LIST = 64;

// Docker kills a process 10 seconds after its SIGTERM, so a stop must be over by then.
/** A stop gives the requests under way this long. */
export const GRACE_MS = 8000;
/** A worker process that has not stopped by now is killed. */
export const KILL_MS = 9000;
