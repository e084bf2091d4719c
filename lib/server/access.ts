import { timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { AdtopicError } from "../errors.js";
import { type Answer, refusal } from "./answer.js";

export interface AccessOptions {
  readonly host: string;
  /** The bearer token that requests must carry. */
  readonly token?: string;
  /** Serves anyone who can reach the address, under any name. */
  readonly allowUnauthenticated?: boolean;
}

export const TOKEN_VARIABLE = "ADTOPIC_TOKEN";

const LOOPBACK_ADDRESS = /^(localhost|127(\.\d{1,3}){3}|::1)$/i;
const LOOPBACK_HOST_HEADER = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;
const BEARER = /^bearer +/i;

const NO_TOKEN = refusal(401, "UNAUTHORIZED", "send the server's token as Authorization: Bearer TOKEN");
const FOREIGN_HOST = refusal(
  403,
  "FORBIDDEN",
  `without a token, the server answers only as localhost; set ${TOKEN_VARIABLE} to reach it by another name`,
);
const FOREIGN_PAGE = refusal(403, "FORBIDDEN", "without a token, other sites' pages may not use the server");

export function checkAccessOptions({ host, token, allowUnauthenticated }: AccessOptions): void {
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new AdtopicError(
      "INVALID_OPTION",
      `${TOKEN_VARIABLE} must be ASCII, not empty, and without spaces`,
    );
  }
  if (token === undefined && !allowUnauthenticated && !LOOPBACK_ADDRESS.test(host)) {
    throw new AdtopicError(
      "INVALID_OPTION",
      `others could reach "${host}": set ${TOKEN_VARIABLE}, or pass --allow-unauthenticated`,
    );
  }
}

/** Gives the refusal for a request that may not use the model. */
export type Guard = (headers: IncomingHttpHeaders) => Answer | undefined;

export function createGuard({ token, allowUnauthenticated }: AccessOptions): Guard {
  if (token !== undefined) {
    const expected = Buffer.from(token);
    return ({ authorization = "" }) => {
      const given = Buffer.from(BEARER.test(authorization) ? authorization.replace(BEARER, "") : "");
      const fits = given.length === expected.length;
      // A token of the wrong length takes as long to refuse as any other.
      return timingSafeEqual(fits ? given : expected, expected) && fits ? undefined : NO_TOKEN;
    };
  }
  return ({ host = "localhost", origin, "sec-fetch-site": site }) => {
    // A page can point its own name at 127.0.0.1, but cannot change the name that its browser sends.
    if (!allowUnauthenticated && !LOOPBACK_HOST_HEADER.test(host)) return FOREIGN_HOST;
    if (site !== undefined) return site === "same-origin" || site === "none" ? undefined : FOREIGN_PAGE;
    return origin === undefined || origin.endsWith(`://${host}`) ? undefined : FOREIGN_PAGE;
  };
}
