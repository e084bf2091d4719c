import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import type { FastifyInstance } from "fastify";
import { PACKAGE_ROOT } from "../package-root.js";

const FOLDER = join(PACKAGE_ROOT, "web");
const TYPES = new Map([
  [".html", "text/html"],
  [".css", "text/css"],
  [".js", "text/javascript"],
  [".svg", "image/svg+xml"],
]);

const HEADERS = {
  // The browser itself then refuses outside assets, and any string that a script would turn into markup.
  "content-security-policy":
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  "x-content-type-options": "nosniff",
  "cache-control": "no-cache",
};

/** Serves the page to try the model on. */
export function addPage(app: FastifyInstance): void {
  for (const name of readdirSync(FOLDER)) {
    const type = TYPES.get(extname(name));
    if (!type) continue;
    const content = readFileSync(join(FOLDER, name));
    app.get(name === "index.html" ? "/" : `/${name}`, (_, reply) => {
      reply.headers(HEADERS).type(`${type}; charset=utf-8`).send(content);
    });
  }
}
