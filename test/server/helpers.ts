import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";
import { startServer } from "../../lib/server/server.js";

const started = [];
afterAll(() => Promise.all(started.map((server) => server.stop())));

/** A server on a free port of 127.0.0.1, with what it has logged. */
export async function serving(options) {
  const log = [];
  const server = await startServer({ host: "127.0.0.1", port: 0, ...options }, (line) => log.push(line));
  started.push(server);
  return {
    ...server,
    log,
    call: (path, body?, headers?) => call(server.url + path, body, headers),
    metric: async (name) => (await server.registry.getSingleMetric(`adtopic_${name}`).get()).values[0].value,
  };
}

/** A GET, or with a body a POST. Unlike `fetch`, it sends any header. */
export function call(url, body?, headers = {}) {
  const sent = request(url, { method: body === undefined ? "GET" : "POST", headers });
  sent.end(typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  return responseTo(sent);
}

export async function responseTo(sent) {
  const [response] = await once(sent, "response");
  const body = await text(response);
  const isJson = response.headers["content-type"].includes("json");
  return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(body) : body };
}

/** Pipelines POSTs in one write, so that the server reads them in one turn of its event loop. */
export async function together(url, bodies) {
  const { hostname, port, pathname } = new URL(url);
  const requests = bodies.map((body, i) => {
    const json = JSON.stringify(body);
    const connection = i === bodies.length - 1 ? "close" : "keep-alive";
    const headers = `Host: ${hostname}\r\nConnection: ${connection}\r\nContent-Length: ${Buffer.byteLength(json)}`;
    return `POST ${pathname} HTTP/1.1\r\n${headers}\r\n\r\n${json}`;
  });
  const socket = connect(Number(port), hostname);
  socket.write(requests.join(""));
  const responses = (await text(socket)).split("HTTP/1.1 ").slice(1);
  return responses.map((response) => ({
    status: Number(response.slice(0, 3)),
    body: JSON.parse(response.split("\r\n\r\n")[1]),
  }));
}

/** A POST whose body is yet to be sent. */
export function upload(url, length) {
  const sent = request(url, { method: "POST", headers: { "content-length": length }, agent: false });
  sent.on("error", () => {}).flushHeaders();
  return sent;
}

export const PATIENTLY = { timeout: 60_000, interval: 20 };

/** Many seconds of work, with no point at which it could pause. */
export const ONE_HUGE_AD = Buffer.from(
  JSON.stringify({ ads: [`${"ホテルを予約".repeat(900_000)} lager`], explain: true }),
);
