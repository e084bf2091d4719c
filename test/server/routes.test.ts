import { gzipSync } from "node:zlib";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { AdtopicError, openModel } from "../../lib/index.js";
import { createApp } from "../../lib/server/app.js";
import { MAX_ADS, MAX_BODY_MIB, MAX_QUEUED, MIB } from "../../lib/server/limits.js";
import { createMetrics } from "../../lib/server/metrics.js";
import { scratch } from "../helpers.js";
import { ADS, ADS_CSV, idsOf, TRAVELOGUE, tinyModel } from "../match/helpers.js";
import { PATIENTLY, responseTo, serving, together, upload } from "./helpers.js";

let path: string;
let model: ReturnType<typeof openModel>;
let server: Awaited<ReturnType<typeof serving>>;
beforeAll(async () => {
  path = await tinyModel();
  model = openModel(path);
  server = await serving({ model: path, ads: scratch("ads.csv", ADS_CSV) });
});

const manyAds = (length) => Array.from({ length }, (_, i) => [...ADS, "", "café lager", { id: 7 }][i % 10]);

describe("responses", () => {
  test.each([0, 1, 10, 300, 5000])("for %i ads are the library's", async (count) => {
    const ads = manyAds(count);
    for (const options of [{}, { top: 3, explain: true, minConfidence: 0.2 }]) {
      const { body } = await server.call("/v1/classify", { ads, ...options });
      expect(body).toEqual({ results: model.classifyBatch(ads, options) });
    }
  });

  test("go to the right clients when many ask at once", async () => {
    const ads = manyAds(60);
    const responses = await Promise.all(ads.map((ad) => server.call("/v1/classify", { ads: [ad] })));
    expect(responses.map(({ body }) => body.results[0])).toEqual(ads.map((ad) => model.classify(ad)));
  });

  test("to requests that share a batch are those that each would get alone", async () => {
    const oddIds = ['},\n{"row":2,', "\u2028", "]"].map((id) => ({ id, title: "lager" }));
    const options = [{}, { top: 1 }, { top: 2 }, { top: 1, explain: true }];
    const requests = [...manyAds(10), ...oddIds].flatMap((ad) => [
      ...options.map((option) => ({ ads: [ad], ...option })),
      { ads: [ad, "laptop"] },
    ]);
    const responses = await together(`${server.url}/v1/classify`, requests);
    expect(responses.map(({ body }) => body.results)).toEqual(
      requests.map(({ ads, ...options }) => model.classifyBatch(ads, options)),
    );
  });

  test("do not depend on how the body is sent", async () => {
    const expected = { results: [model.classify("lager")] };
    const body = '\ufeff{"ads":["lager"],"top":null}';
    expect((await server.call("/v1/classify", body, { "transfer-encoding": "chunked" })).body).toEqual(
      expected,
    );
    expect((await server.call("/v1/classify?", body, { "content-type": "text/plain" })).body).toEqual(
      expected,
    );
    for (const type of ["application/json", "json", ""])
      expect((await server.call("/v1/classify", body, { "content-type": type })).body).toEqual(expected);
    const sent = upload(`${server.url}/v1/classify`, Buffer.byteLength(body));
    sent.write(body.slice(0, 9), () => setTimeout(() => sent.end(body.slice(9)), 20));
    expect((await responseTo(sent)).body).toEqual(expected);
  });

  test("suggest as the library does", async () => {
    const { body } = await server.call("/v1/suggest?keyword=lager&top=2&flat");
    expect(body).toEqual(model.suggest("lager", { top: 2, flat: true }));
    expect(body.senses[0].keywords).toHaveLength(2);
  });

  test("match text and HTML, against the inventory or the request's ads", async () => {
    const match = async (request) => idsOf((await server.call("/v1/match", { top: 1, ...request })).body);
    expect(await match({ page: "lager" })).toEqual(["beer"]);
    expect(await match({ page: "lager", block: ["1002"], cattax: 8 })).toEqual(["juice"]);
    expect(await match({ page: { html: TRAVELOGUE } })).toEqual(["resort"]);
    expect(await match({ page: "lager", ads: ADS.slice(2, 3) })).toEqual(["wine"]);
    expect(await match({ page: `${"<div>".repeat(2000)}lager` })).toEqual(["beer"]);
  });

  test("return a file with its columns, its formulas disarmed, and its topics", async () => {
    const file = gzipSync("Headline;Cost\n=lager;3\nstout;4\nlaptop;5\nxqzv;6\n");
    const { body } = await server.call("/v1/classify/file?name=ads.csv.gz", file);
    expect(body.rows).toBe(4);
    expect(body.topics.map(({ id, count }) => [id, count])).toEqual([
      ["drinks/beer", 2],
      ["computers", 1],
    ]);
    expect(body.csv.split("\n")[1]).toMatch(/^1,,drinks\/beer,Drinks > Beer,.*,'=lager,3$/);
  });

  test("read a file in the encoding that the request names", async () => {
    const file = Buffer.from("title\nlager \xe9\n", "latin1");
    const { body } = await server.call("/v1/classify/file?name=a.csv&encoding=windows-1251", file);
    expect(body.csv).toContain("lager й");
  });

  test("follow the OpenAPI document", async () => {
    const { paths, components } = (await server.call("/openapi.json")).body;
    const fits = ({ content }, value) =>
      new Ajv2020({ strict: false }).validate({ ...content["application/json"].schema, components }, value);
    for (const [url, request] of [
      ["/v1/classify", { ads: manyAds(10), top: 2, explain: true }],
      ["/v1/classify/file", Buffer.from(ADS_CSV)],
      ["/v1/match", { page: { html: TRAVELOGUE }, block: ["Beer"] }],
      ["/v1/suggest?keyword=lager&negatives=true"],
      ["/v1/model"],
    ]) {
      const { requestBody, responses } = paths[url.split("?")[0]][request ? "post" : "get"];
      if (request && !Buffer.isBuffer(request)) expect(fits(requestBody, request), url).toBe(true);
      const { body } = await server.call(url, request);
      expect([fits(responses[200], body), fits(responses[400], body)], url).toEqual([true, false]);
    }
  });
});

describe("errors", () => {
  test.each([
    ["/v1/classify", "", 400, /not JSON/],
    ["/v1/classify", '{"ads":', 400, /not JSON/],
    ["/v1/classify", Buffer.from('{"ads":["\xff"]}', "latin1"), 400, /not JSON/],
    ["/v1/classify", "[".repeat(100_000), 400, /not JSON/],
    ["/v1/classify", ["lager"], 400, /body must be an object with ads/],
    ["/v1/classify", {}, 400, /ads is missing/],
    ["/v1/classify", '{"ads":[],"__proto__":{}}', 400, /no field "__proto__"/],
    ["/v1/classify", { adz: [] }, 400, /no field "adz"/],
    ["/v1/classify", { ads: [], tip: null }, 400, /no field "tip"/],
    ["/v1/classify", { ads: null }, 400, /ads is missing/],
    ["/v1/classify", { ads: [{ advertiser: 5 }] }, 400, /advertiser must be a string or an array, not 5/],
    ["/v1/classify", { ads: [{ advertiser: [5] }] }, 400, /advertiser must be a string, not 5/],
    ["/v1/classify", { ads: [5] }, 400, /ads\[0\] must be a string or an object, not 5/],
    ["/v1/classify", '{"ads":[],"tip":1}'.padEnd(100_000), 400, /no field "tip"/],
    ["/v1/classify", '{"ads":[],"top":"2"}'.padEnd(100_000), 400, /top must be a whole number from 1 to/],
    ["/v1/classify", { ads: "lager" }, 400, /ads must be an array/],
    ["/v1/classify", { ads: ["lager", { text: "x" }] }, 400, /ads\[1\]: an ad must be/],
    ["/v1/classify", { ads: [null] }, 400, /ads\[0\]/],
    ["/v1/classify", { ads: [{ id: { toString: 1 } }] }, 400, /id must be a string or a number/],
    ["/v1/classify", { ads: [...manyAds(5000), { title: 5 }] }, 400, /ads\[5000\]: an ad's title/],
    ["/v1/classify", { ads: ["a"], top: "2" }, 400, /top must be a/],
    ["/v1/classify", { ads: ["a", "b"], top: { valueOf: 1, toString: 1 } }, 400, /top must be a/],
    ["/v1/classify", { ads: ["a"], top: 1.5 }, 400, /top must be a whole number/],
    ["/v1/classify", { ads: ["a"], explain: 1 }, 400, /explain must be a boolean/],
    ["/v1/classify", { ads: Array(MAX_ADS + 1).fill("") }, 413, /may hold 50000 ads/],
    ["/v1/classify", { ads: Array(300).fill(""), top: 1000 }, 413, /ads times top/],
    ["/v1/classify", undefined, 405, /takes POST/],
    ["/v1/classify/file?encoding=nope", "lager", 400, /encoding.*nope/],
    ["/v1/classify/file", "", 400, /has no ads/],
    ["/v1/classify/file?name=a.csv&column=nope", ADS_CSV, 400, /nope/],
    ["/v1/classify/file", "a\n".repeat(250_001), 413, /over 250000 rows/],
    ["/v1/match", { page: "lager", bcat: ["1002"] }, 400, /no field "bcat"/],
    ["/v1/match", { page: "lager", blocks: ["Beer"] }, 400, /no field "blocks"/],
    ["/v1/match", { page: TRAVELOGUE.padEnd(100_000), blocks: ["Beer"] }, 400, /no field "blocks"/],
    ["/v1/match?block=Beer", { page: "lager" }, 400, /no field "block"; this route takes no query/],
    ["/v1/classify?top=3", { ads: ["lager"] }, 400, /no field "top"; this route takes no query/],
    ["/v1/classify/file?columns=title", ADS_CSV, 400, /no field "columns"/],
    ["/v1/suggest?keyword=lager&blocks=Beer", undefined, 400, /no field "blocks"/],
    ["/v1/model?full", undefined, 400, /no field "full"/],
    ["/v1/match", { page: "lager", block: ["Bear"] }, 400, /no category "Bear"/],
    ["/v1/match", { page: { url: "https://example.com/" } }, 400, /page must be/],
    ["/v1/match", { page: { html: 5 } }, 400, /html must be a string/],
    ["/v1/suggest", undefined, 400, /keyword is missing/],
    ["/v1/suggest?keyword=a&keyword=b", undefined, 400, /keyword must be a string/],
    ["/v1/suggest?keyword=a&top=many", undefined, 400, /top must be a/],
    ["/v1/%zz", undefined, 400, /not a valid url/],
    ["/v2/classify", {}, 404, /no such route/],
  ])("%#: %s", async (url, request, status, message) => {
    expect(await server.call(url, request)).toMatchObject({
      status,
      body: { error: { code: expect.stringMatching(/^[A-Z_]+$/), message: expect.stringMatching(message) } },
    });
  });

  test("leave the other requests of a batch unharmed", async () => {
    const ads = Array.from({ length: 20 }, (_, i) => (i % 2 ? { text: "lager" } : "lager"));
    const requests = ads.map((ad) => ({ ads: [ad] }));
    const responses = await together(`${server.url}/v1/classify`, requests);
    expect(responses.map(({ status }) => status)).toEqual(ads.map((_, i) => (i % 2 ? 400 : 200)));
  });

  test("for a body that is too large come before it is sent", async () => {
    const sent = upload(`${server.url}/v1/classify`, MAX_BODY_MIB * MIB + 1);
    expect((await responseTo(sent)).status).toBe(413);
    sent.destroy();
  });

  test("for large requests start when the queue is full, and small ones still pass", async () => {
    const url = `${server.url}/v1/classify`;
    const slow = Array.from({ length: MAX_QUEUED }, () => upload(url, 100_000));
    await expect.poll(() => server.metric("queued_requests"), PATIENTLY).toBe(MAX_QUEUED);
    const extra = upload(url, 100_000);
    expect(await responseTo(extra)).toMatchObject({ status: 503, headers: { "retry-after": "1" } });
    expect((await server.call("/v1/classify", { ads: ["lager"] })).status).toBe(200);
    slow[0].end('{"ads":[]}'.padEnd(100_000));
    expect((await responseTo(slow[0])).status).toBe(200);
    for (const sent of [...slow, extra]) sent.destroy();
    await expect.poll(() => server.metric("queued_requests"), PATIENTLY).toBe(0);
  });

  test("and results leave no ad text in the log or the metrics", async () => {
    await server.call("/v1/classify", '{"ads":["confidential"');
    await server.call("/confidential?keyword=confidential");
    const { body } = await server.call("/metrics");
    expect(body).toMatch(/^adtopic_requests_total\{route="\/v1\/classify",status="400"\} \d+$/m);
    expect(body + server.log).not.toContain("confidential");
  });
});

test("the inventory is read in the encoding that the options name", async () => {
  const ads = scratch("cyrillic.csv", Buffer.from("title\nlager \xe9\n", "latin1"));
  const { call } = await serving({ model: path, ads, encoding: "windows-1251" });
  expect((await call("/v1/match", { page: "lager" })).body.matches[0].text).toContain("lager й");
});

test("the library is given options, and none of a request's other fields", async () => {
  const { prototype } = model.constructor;
  const inventory = await model.indexAds(ADS);
  const spies = [
    vi.spyOn(prototype, "indexAds"),
    vi.spyOn(prototype, "classifyBatchJson"),
    vi.spyOn(prototype, "suggest"),
    vi.spyOn(inventory.constructor.prototype, "match"),
  ];
  onTestFinished(() => void vi.restoreAllMocks());
  const { call } = await serving({ model: path, ads: scratch("ads.csv", ADS_CSV) });
  await call("/v1/classify", { ads: ["lager"], top: 2 });
  await call("/v1/suggest?keyword=lager&top=2");
  await call("/v1/match", { page: "lager", ads: null, top: 2 });
  const names = spies.map(({ mock }) => mock.calls.flatMap(([, options = {}]) => Object.keys(options)));
  expect(names).toEqual([["columns", "inputFormat", "encoding", "onNotice"], ["top"], ["top"], ["top"]]);
});

test("a thread's failure is the server's fault, and only its place is logged", async () => {
  const cause = new TypeError("confidential\n    at confidential");
  const run = () => Promise.reject(new AdtopicError("WORKER_FAILED", "confidential", { cause }));
  const [queue, log] = [new Set<object>(), []];
  const context = { access: {}, live: { current: () => ({ run }) }, queue, metrics: createMetrics(queue) };
  const app = await createApp({ ...context, log: (line) => log.push(line) });
  const response = await app.inject({ method: "POST", url: "/v1/classify/file", body: "lager" });
  expect([response.statusCode, response.json().error.code, queue.size]).toEqual([500, "INTERNAL", 0]);
  expect(log).toEqual([expect.stringMatching(/^TypeError in \/v1\/classify\/file, at .*routes\.test/)]);
  expect(response.body + log).not.toContain("confidential");
});

test("small requests and pages overtake a large batch", async () => {
  const ads = Array(20_000).fill("craft lager and stout");
  let isDone = false;
  const classified = await server.metric("ads_classified_total");
  const large = server.call("/v1/classify", { ads, explain: true }).finally(() => (isDone = true));
  await expect.poll(() => server.metric("queued_requests"), { ...PATIENTLY, interval: 1 }).toBe(1);
  await server.call("/v1/classify", { ads: ["lager"] });
  await server.call("/v1/match", { page: TRAVELOGUE });
  expect([isDone, await server.metric("ads_classified_total")]).toEqual([false, classified + 1]);
  expect((await large).body.results).toHaveLength(ads.length);
});

describe("access", () => {
  const classify = async (to, headers) => (await to.call("/v1/classify", { ads: ["lager"] }, headers)).status;

  test("without a token is for this machine's programs and the server's own page", async () => {
    expect(await classify(server, { host: "localhost:1" })).toBe(200);
    expect(await classify(server, { origin: server.url })).toBe(200);
    expect(await classify(server, { host: "localhost.example.com" })).toBe(403);
    expect(await classify(server, { origin: "http://127.0.0.1:1" })).toBe(403);
    expect(await classify(server, { origin: "null" })).toBe(403);
    expect((await server.call("/metrics", undefined, { "sec-fetch-site": "cross-site" })).status).toBe(403);
  });

  test("with a token needs it, except for the health check and the page", async () => {
    const guarded = await serving({ model: path, token: "s3cret" });
    expect(await classify(guarded, { authorization: "bearer s3cret", host: "ads.example.com" })).toBe(200);
    for (const authorization of ["", "s3cret", "Bearer s3creT", "Bearer s3cret2", "Bearer "])
      expect(await classify(guarded, { authorization })).toBe(401);
    const statuses = ["/metrics", "/v1/model", "/healthz", "/"].map(
      async (url) => (await guarded.call(url)).status,
    );
    expect(await Promise.all(statuses)).toEqual([401, 401, 200, 200]);
  });

  test("by any name can be asked for, but is still not for other sites' pages", async () => {
    const open = await serving({ model: path, allowUnauthenticated: true });
    expect(await classify(open, { host: "ads.example.com" })).toBe(200);
    expect(await classify(open, { origin: "https://example.com" })).toBe(403);
    expect((await open.call("/v1/match", { page: "lager" })).body.error.message).toMatch(/--ads/);
  });
});
