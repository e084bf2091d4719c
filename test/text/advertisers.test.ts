import { expect, test } from "vitest";
import { AdvertiserFinder, advertiserKey } from "../../lib/text/advertisers.js";
import { setWord } from "../../lib/text/fingerprint.js";
import { ABSENT, PairTable } from "../../lib/text/pair-table.js";

const URLS = [
  "homedepot.com",
  "WWW.HomeDepot.com/p/1.2",
  "https://m.home-depot.co.uk:443/?a=b.c",
  "http://homedepot.ca",
];

test.each([...URLS, "The Home Depot", "HOME DEPOT, Inc.", " Home Depot UK Ltd"])(
  "%j has the company's key",
  (name) => {
    expect(advertiserKey(name)).toBe("homedepot");
  },
);

test("names lose their accents and signs, but a lone word stays", () => {
  expect(
    ["L'Oréal", "Marks & Spencer", "Marks and Spencer", "The", "Dr. Martens"].map(advertiserKey),
  ).toEqual(["loreal", "marksspencer", "marksspencer", "the", "drmartens"]);
});

test("a name with dots is no domain", () => {
  expect(["J.Crew", "L.L.Bean", "Hotels.com"].map(advertiserKey)).toEqual(["jcrew", "llbean", "hotels"]);
});

test("a URL counts by its registered domain alone", () => {
  const table = new PairTable();
  setWord(table, "homedepot", 7);
  setWord(table, "facebook", 8);
  const find = (url) =>
    new AdvertiserFinder(table.slots).byUrl(Buffer.from(`${url}\n`), 0, Buffer.byteLength(url));
  expect(URLS.map(find)).toEqual(URLS.map(() => 7));
  expect(find("facebook.com")).toBe(8);
  const others = [
    "https://www.facebook.com/mybakery",
    "",
    "homedepot",
    "homedepot.example.com",
    "example.com/homedepot.com",
    "a://".repeat(50_000),
    "...",
  ];
  expect(others.map(find)).toEqual(others.map(() => ABSENT));
});
