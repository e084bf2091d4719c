import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { findEncoder } from "../../lib/encoder/locate.js";
import { DEFAULT_ENCODER, TOKENIZER_FILE } from "../../lib/encoder/spec.js";
import { newFolder, ROOT } from "../helpers.js";

/** The default encoder. It comes from the real hub once, and after that from this machine's cache. */
export const real = await findEncoder(DEFAULT_ENCODER, {});
export const ONNX = DEFAULT_ENCODER.onnxFile;

/** Ads of which the starter model doubts some. */
export const ADS = ["life", "home", "tech"]
  .flatMap((name) =>
    readFileSync(join(ROOT, `starter/tuning/${name}.tsv`), "utf8")
      .split("\n")
      .slice(1, 41),
  )
  .map((line) => {
    const [, title, description, url] = line.split("\t");
    return { title, description, url };
  });

/** A copy of the default encoder, with `files` added or replaced. */
export function encoderFolder(files = {}, name = "encoder") {
  const folder = join(newFolder(), name);
  const links = { [ONNX]: real.onnxPath, [TOKENIZER_FILE]: real.tokenizerPath };
  for (const file of Object.keys({ ...links, ...files })) {
    const [path, contents] = [join(folder, file), files[file]];
    mkdirSync(dirname(path), { recursive: true });
    if (contents === undefined) symlinkSync(links[file], path);
    else writeFileSync(path, typeof contents === "string" ? contents : JSON.stringify(contents));
  }
  return folder;
}

async function listening(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/**
 * A stand-in for the hub, and an empty cache. As the real one does, it redirects to a store for an ONNX file.
 * `send` may be replaced, to spoil what the store sends.
 */
export async function standInHub(more = {}) {
  const encoder = { [ONNX]: readFileSync(real.onnxPath), [TOKENIZER_FILE]: readFileSync(real.tokenizerPath) };
  const fileOf = (url) => {
    const [, name, file] = url.match(/^\/(.*)\/resolve\/\w+\/(.*)/);
    const extra = more[name]?.[file];
    const isKnown = name === DEFAULT_ENCODER.name || name in more;
    return extra ? Buffer.from(JSON.stringify(extra)) : isKnown && encoder[file];
  };
  const store = await listening(({ url, headers }, response) => {
    hub.requests.push({ at: "store", url, token: headers.authorization });
    hub.send(fileOf(url), response.setHeader("content-length", fileOf(url).length));
  });
  const front = await listening(({ url, headers }, response) => {
    hub.requests.push({ at: "hub", url, token: headers.authorization });
    const bytes = fileOf(url);
    response.setHeader("x-repo-commit", DEFAULT_ENCODER.revision);
    if (!bytes) return response.writeHead(404).end();
    if (!url.endsWith(".onnx")) return response.end(bytes);
    const hash = createHash("sha256").update(bytes).digest("hex");
    response.writeHead(302, { location: store.url + url, "x-linked-etag": `"${hash}"` }).end();
  });
  const cache = newFolder();
  const hub = {
    requests: [],
    send: (bytes, response) => response.end(bytes),
    close: front.close,
    cache,
    env: { HF_ENDPOINT: front.url, HF_HUB_CACHE: cache, HF_HUB_OFFLINE: "", HF_TOKEN: "" },
  };
  return hub;
}
