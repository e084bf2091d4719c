import { AdtopicError, type ErrorCode } from "../index.js";
import { MAX_BODY_MIB, MAX_QUEUED } from "./limits.js";

/** An error that the client is told of. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

const BODY_RULE = `a request's body may hold at most ${MAX_BODY_MIB} MiB`;
const QUEUE_FULL = `${MAX_QUEUED} large requests are under way; try again shortly`;
export const TOO_LARGE = new HttpError(413, "LIMIT_EXCEEDED", BODY_RULE);
export const BUSY = new HttpError(503, "BUSY", QUEUE_FULL);
export const ENCODER_BUSY = new HttpError(503, "BUSY", "the encoder's queue is full; try again shortly");
/** No client gets it, but /metrics counts it. 499 is nginx's status for this. */
export const ABANDONED = new HttpError(499, "ABANDONED", "the connection was closed before the response");

/** Errors that no request is to blame for. */
const OWN_FAULTS: readonly ErrorCode[] = [
  "MODEL_CLOSED",
  "WORKER_FAILED",
  "ENCODER_UNAVAILABLE",
  "ENCODER_MISMATCH",
  "HUB_UNAVAILABLE",
];

/** Restates an error of the library or of Fastify for the client. */
export function toHttpError(error: Error & { statusCode?: number }): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof AdtopicError && !OWN_FAULTS.includes(error.code))
    return new HttpError(error.code === "LIMIT_EXCEEDED" ? 413 : 400, error.code, error.message);
  const { statusCode = 500, message } = error;
  if (statusCode === 413) return TOO_LARGE;
  if (statusCode < 500) return new HttpError(statusCode, "BAD_INPUT", message);
  return new HttpError(500, "INTERNAL", "the server failed; its log says where");
}
