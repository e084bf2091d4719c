import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { STARTER_MODEL } from "../../lib/index.js";
import { MAX_THOROUGH_ADS, MAX_THOROUGH_SHARE } from "../../lib/server/limits.js";
import { ADS } from "../encoder/helpers.js";
import { built, pathOf, ROOT, scratch, workspace } from "../helpers.js";
import { PATIENTLY, serving } from "./helpers.js";

const brief = (result) => [result.row, pathOf(result), result.secondOpinion];
let server = {};
let results = [];
beforeAll(async () => {
  server = await serving({ thorough: true });
  results = await workspace().open().classifyBatchAsync(ADS, { thorough: true });
});

test("ads and files get the library's second opinions, unless a request says not", async () => {
  expect((await server.call("/v1/classify", { ads: ADS })).body.results.map(brief)).toEqual(
    results.map(brief),
  );
  const file = await server.call("/v1/classify/file?name=ads.json", ADS);
  expect(file.body.csv.match(/,true,/g)).toHaveLength(
    results.filter((result) => result.secondOpinion).length,
  );
  const fast = await server.call("/v1/classify", { ads: ADS, thorough: false });
  expect(JSON.stringify(fast.body)).toMatch(/^{"results":(?!.*secondOpinion)/);
});

test("a full queue sheds load, while fast requests and /healthz are answered", async () => {
  const { description } = ADS[results.findIndex(({ secondOpinion }) => secondOpinion)];
  const doubtful = ADS.filter((_, at) => results[at].secondOpinion);
  const places = MAX_THOROUGH_ADS / MAX_THOROUGH_SHARE;
  const statuses = [];
  const calls = Array.from({ length: places + 1 }, async (_, call) => {
    const ads = Array.from({ length: MAX_THOROUGH_SHARE }, (_, at) => ({
      ...doubtful[at % doubtful.length],
      url: `${call}-${at}.example`,
    }));
    const response = await server.call("/v1/classify", { ads });
    statuses.push(response.status);
    return response;
  });
  expect(await Promise.race(calls)).toMatchObject({
    status: 503,
    headers: { "retry-after": expect.any(String) },
  });
  expect((await server.call("/healthz")).status).toBe(200);
  expect((await server.call("/v1/classify", { ads: [description], thorough: false })).status).toBe(200);
  expect(statuses).toEqual([503]);
  await Promise.all(calls);
  expect(statuses).toEqual([503, ...Array(places).fill(200)]);
  expect((await server.call("/v1/classify", { ads: [description] })).status).toBe(200);
});

test("a new model takes over only if it has a second opinion", async () => {
  const model = scratch("live.model", readFileSync(STARTER_MODEL));
  const { call, log } = await serving({ model, thorough: true });
  const docs = join(ROOT, "examples/labelled.csv");
  const answer = async () => brief((await call("/v1/classify", { ads: ["beach hotel"] })).body.results[0]);
  renameSync(await built({ docs }), model);
  await expect.poll(() => log.join(), PATIENTLY).toMatch(/keeping the old model: .*no second opinion/);
  renameSync(await built({ docs, thorough: true }), model);
  await expect.poll(answer, PATIENTLY).toEqual([1, "Trips > Stays", expect.any(Boolean)]);
});

test("a server without --thorough refuses to be thorough", async () => {
  const { call } = await serving({});
  const { status, body } = await call("/v1/classify", { ads: ["hotel"], thorough: true });
  expect([status, body.error.message]).toEqual([400, expect.stringMatching(/started with --thorough/)]);
});

test("screening draws on the second opinion, unless a request says not", async () => {
  const model = workspace().open();
  const ads = ADS.filter((_, at) => results[at].secondOpinion);
  const block = [...new Set(results.flatMap(({ categories }) => categories[0]?.path[0] ?? []))];
  const screened = async (more?) => (await server.call("/v1/screen", { ads, block, ...more })).body.results;
  expect(await screened()).toEqual(await model.screenAsync(ads, { block, thorough: true }));
  expect(await screened({ thorough: false })).toEqual(model.screen(ads, { block }));
  expect(await screened()).not.toEqual(model.screen(ads, { block }));
});
