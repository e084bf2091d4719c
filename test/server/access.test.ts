import { expect, test } from "vitest";
import { checkAccessOptions } from "../../lib/server/access.js";

test.each(["0.0.0.0", "::", "", "192.0.2.1", "127.0.0.1.example.com"])(
  "%j needs a token or an opt-out",
  (host) => {
    expect(() => checkAccessOptions({ host })).toThrow(/set ADTOPIC_TOKEN, or pass --allow-unauthenticated/);
    expect(() => checkAccessOptions({ host, token: "s3cret" })).not.toThrow();
    expect(() => checkAccessOptions({ host, allowUnauthenticated: true })).not.toThrow();
  },
);

test.each(["127.0.0.1", "localhost", "::1"])("%s needs neither", (host) => {
  expect(() => checkAccessOptions({ host })).not.toThrow();
});

test.each(["", "two words", "line\n"])("the token %j is a mistake, not the lack of one", (token) => {
  expect(() => checkAccessOptions({ host: "127.0.0.1", token })).toThrow(/ADTOPIC_TOKEN must be/);
});
