import { AdtopicError } from "../errors.js";

/** A status and its JSON: plain data, which crosses threads as an error's fields do not. */
export interface Answer {
  readonly status: number;
  readonly body: string | Uint8Array;
  /** How many ads were classified. */
  readonly ads?: number;
}

export const JSON_TYPE = "application/json; charset=utf-8";

export function refusal(status: number, code: string, message: string): Answer {
  return { status, body: JSON.stringify({ error: { code, message } }) };
}

/** The answer to a mistake in a request. Any other error has none. */
export function refusalFor(error: unknown): Answer | undefined {
  if (!(error instanceof AdtopicError) || error.code === "MODEL_CLOSED") return undefined;
  return refusal(error.code === "LIMIT_EXCEEDED" ? 413 : 400, error.code, error.message);
}

export function headersOf({ status, body }: Answer): Record<string, string | number> {
  const headers = { "content-type": JSON_TYPE, "content-length": Buffer.byteLength(body) };
  if (status === 401) return { ...headers, "www-authenticate": "Bearer" };
  return status === 503 ? { ...headers, "retry-after": 1 } : headers;
}
