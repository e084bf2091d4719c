/** What went wrong. Programs may rely on these codes; messages are for people and may change. */
export type ErrorCode =
  | "INVALID_OPTION"
  | "FILE_NOT_FOUND"
  | "IO_ERROR"
  | "BAD_INPUT"
  | "MISSING_COLUMN"
  | "LIMIT_EXCEEDED"
  | "UNKNOWN_CATEGORY"
  | "MODEL_DAMAGED"
  | "MODEL_TOO_NEW"
  | "MODEL_CLOSED"
  | "NATIVE_UNAVAILABLE"
  | "ENCODER_UNAVAILABLE"
  | "ENCODER_MISMATCH"
  | "HUB_UNAVAILABLE"
  | "WORKER_FAILED";

/** The one error class that adtopic throws. Its message is a single line. */
export class AdtopicError extends Error {
  override readonly name = "AdtopicError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Puts the place of the fault in front of an `AdtopicError`'s message. Any other error stays as it is. */
export function locatedAt(place: string, error: unknown): unknown {
  return error instanceof AdtopicError ? new AdtopicError(error.code, `${place}: ${error.message}`) : error;
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: "no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
  ENOSPC: "the disk is full",
};

/** Restates a failed system call on `path` as an error that names the file and the cause. */
export function fileError(action: "read" | "write", path: string, cause: unknown): AdtopicError {
  if (cause instanceof AdtopicError) return cause;
  const { code = "", message } = cause as NodeJS.ErrnoException;
  return new AdtopicError(
    code === "ENOENT" ? "FILE_NOT_FOUND" : "IO_ERROR",
    `cannot ${action} ${path}: ${SYSTEM_CAUSES[code] ?? message}`,
    { cause },
  );
}
