import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { scratch } from "../helpers.js";
import { ADS_CSV, idsOf, TRAVELOGUE, tinyModel } from "../match/helpers.js";
import { ONE_HUGE_AD, PATIENTLY, serving } from "./helpers.js";

const ads = (count) => Array(count).fill("craft lager and stout, ホテルを予約 ".repeat(4));
const BATCH = JSON.stringify({ ads: ads(50_000), explain: true });
const FILE = `title\n${Array.from({ length: 200_000 }, (_, i) => `lager ホテルを予約する${i}`).join("\n")}`;

async function start() {
  const server = await serving({ model: await tinyModel(), ads: scratch("ads.csv", ADS_CSV) });
  const queued = (count) => expect.poll(() => server.metric("queued_requests"), PATIENTLY).toBe(count);

  /** Pipelines a request `count` times, and gives the connection once the server has read them all. */
  async function send(path, body, count = 1) {
    const { hostname, port } = new URL(server.url);
    const socket = connect(Number(port), hostname);
    const head = `POST ${path} HTTP/1.1\r\nHost: ${hostname}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n`;
    const read = new Promise((resolve) => {
      let left = count;
      function onStart({ request }) {
        request.on("end", () => --left === 0 && resolve(unsubscribe("http.server.request.start", onStart)));
      }
      subscribe("http.server.request.start", onStart);
    });
    for (let i = 0; i < count; i++) socket.write(head + body);
    await read;
    return socket;
  }

  async function abandoned() {
    const { values } = await server.registry.getSingleMetric("adtopic_requests_total").get();
    return values.find(({ labels }) => labels.status === 499)?.value;
  }
  return { ...server, queued, send, abandoned };
}

test.each([
  ["a batch", "/v1/classify", BATCH, 1],
  ["a file", "/v1/classify/file?name=ads.csv", FILE, 1],
  ["one huge ad", "/v1/classify", ONE_HUGE_AD, 1],
  ["pipelined batches", "/v1/classify", BATCH, 2],
])("the work on %s stops when the client leaves, and the server goes on", async (_, path, body, count) => {
  const { call, log, metric, queued, send, abandoned } = await start();
  (await send(path, body, count)).destroy();
  await queued(0);
  expect([await metric("ads_classified_total"), await abandoned(), log.join()]).toEqual([
    0,
    count,
    expect.not.stringContaining("Error"),
  ]);
  expect(idsOf((await call("/v1/match", { page: { html: TRAVELOGUE }, top: 1 })).body)).toEqual(["resort"]);
});

test("an abandoned request does not harm one that shares its thread", async () => {
  const { call, metric, queued, send, abandoned } = await start();
  const socket = await send("/v1/classify", BATCH);
  const wanted = call("/v1/classify", { ads: ads(20_000), explain: true });
  await queued(2);
  socket.destroy();
  expect((await wanted).body.results).toHaveLength(20_000);
  await queued(0);
  expect([await metric("ads_classified_total"), await abandoned()]).toEqual([20_000, 1]);
});
