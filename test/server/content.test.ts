import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { MAX_BODY_MIB, MIB } from "../../lib/server/limits.js";
import { scratch } from "../helpers.js";
import { ADS_CSV, tinyModel } from "../match/helpers.js";
import { serving } from "./helpers.js";

let call: Awaited<ReturnType<typeof serving>>["call"];
beforeAll(async () => {
  ({ call } = await serving({ model: await tinyModel(), ads: scratch("ads.csv", ADS_CSV) }));
});

const GZIP = { "content-encoding": "gzip" };
const BODIES = [
  ["/v1/classify", '{"ads":["lager"]}'],
  ["/v1/match", '{"page":"lager"}'],
  ["/v1/classify/file", ADS_CSV],
];
const refusal = (status, message) => ({
  status,
  body: { error: { message: expect.stringMatching(message) } },
});

test.each([
  ["gzip", gzipSync],
  ["X-GZip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
  ["identity", Buffer.from],
])("a body in the coding %s gives the plain one's result", async (coding, compress) => {
  for (const [url, body] of BODIES) {
    const response = await call(url, compress(body), { "content-encoding": coding });
    expect([response.status, response.body]).toEqual([200, (await call(url, body)).body]);
  }
});

test.each([
  { "content-encoding": "zstd" },
  { "content-encoding": "gzip, br" },
  { "content-encoding": "constructor" },
  { "transfer-encoding": "deflate, chunked" },
])("a body with %j gets 415", async (headers) => {
  for (const [url, body] of BODIES)
    expect(await call(url, deflateSync(body), headers)).toMatchObject(refusal(415, /gzip, deflate or br/));
});

test("gzipped JSON without its header gets 415", async () => {
  expect(await call("/v1/classify", gzipSync('{"ads":[]}'))).toMatchObject(refusal(415, /Content-Encoding/));
});

test("a body that is cut short, or is not in its coding, gets 400", async () => {
  for (const [url, body] of BODIES)
    for (const bytes of [gzipSync(body).subarray(0, -9), body])
      expect(await call(url, bytes, GZIP)).toMatchObject(refusal(400, /not valid gzip/));
});

test("the limit on a body holds after unpacking", async () => {
  const sized = (length) => gzipSync('{"ads":[]}'.padEnd(length));
  expect((await call("/v1/classify", sized(MAX_BODY_MIB * MIB), GZIP)).status).toBe(200);
  for (const [url] of BODIES)
    expect(await call(url, sized(MAX_BODY_MIB * MIB + 1), GZIP)).toMatchObject(refusal(413, /16 MiB/));
});

test.each(BODIES)("a multipart body for %s gets 415, whatever its headers say", async (url, body) => {
  const form = new FormData();
  form.append("file", new Blob([body]), "ads.csv");
  const encoded = new Response(form);
  const type = encoded.headers.get("content-type");
  const bytes = Buffer.from(await encoded.arrayBuffer());
  for (const response of [
    await call(url, bytes, { "content-type": type }),
    await call(url, bytes, { "content-type": "text/csv" }),
    await call(url, gzipSync(bytes), GZIP),
  ])
    expect(response).toMatchObject(refusal(415, /multipart.*--data-binary/));
});

test("a file of ads may start with dashes", async () => {
  expect((await call("/v1/classify/file", "--craft lager--\nstout\n")).body.rows).toBe(2);
});
