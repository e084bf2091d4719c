import { timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { AdtopicError } from "../index.js";
import { HttpError } from "./errors.js";

export interface AccessOptions {
  readonly host: string;
  /** The bearer token that requests must carry. */
  readonly token?: string;
  /** With no token, allows an address other than loopback, and any Host header. */
  readonly allowUnauthenticated?: boolean;
}

const LOOPBACK_ADDRESS = /^(localhost|127(\.\d{1,3}){3}|::1)$/i;
const LOOPBACK_HOST_HEADER = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

const invalid = (message: string) => new AdtopicError("INVALID_OPTION", message);
const forbidden = (rule: string) => new HttpError(403, "FORBIDDEN", `without a token, ${rule}`);

export function checkAccessOptions({ host, token, allowUnauthenticated }: AccessOptions): void {
  if (token !== undefined && !/^[!-~]+$/.test(token))
    throw invalid("ADTOPIC_TOKEN must be ASCII, not empty, and without spaces");
  if (token === undefined && !allowUnauthenticated && !LOOPBACK_ADDRESS.test(host))
    throw invalid(`others could reach "${host}": set ADTOPIC_TOKEN, or pass --allow-unauthenticated`);
}

/** Throws unless a request with these headers may use the model. */
export function checkAccess(headers: IncomingHttpHeaders, options: AccessOptions): void {
  const { authorization = "", host = "localhost", origin, "sec-fetch-site": site } = headers;
  if (options.token !== undefined) {
    if (hasToken(authorization, options.token)) return;
    throw new HttpError(401, "UNAUTHORIZED", "send the server's token as Authorization: Bearer TOKEN");
  }
  // Against DNS rebinding: a site can point its name at 127.0.0.1, but browsers still send that name.
  if (!options.allowUnauthenticated && !LOOPBACK_HOST_HEADER.test(host))
    throw forbidden("the server answers only as localhost; set ADTOPIC_TOKEN to reach it by another name");
  const isOwnOrigin = origin === undefined || origin.endsWith(`://${host}`);
  if (site === undefined ? !isOwnOrigin : site !== "same-origin" && site !== "none")
    throw forbidden("other sites' pages may not use the server");
}

function hasToken(authorization: string, token: string): boolean {
  const given = Buffer.from(/^bearer +(.*)/i.exec(authorization)?.[1] ?? "");
  const expected = Buffer.from(token);
  const isSameLength = given.length === expected.length;
  // The comparison runs whatever the length, so that timing does not reveal the token's.
  return timingSafeEqual(isSameLength ? given : expected, expected) && isSameLength;
}
