import { gzipSync } from "node:zlib";
import { encode } from "iconv-lite";
import { expect, test } from "vitest";
import { readDocuments } from "../../lib/io/read/documents.js";
import { ads, collect, file, fixture, textsOf, workbook, zip } from "./helpers.js";

test.each([
  ["win1252", "niño"],
  ["win1250", "Levné letenky a ubytování v Česku, příliš žluťoučký kůň úpěl"],
  ["win1253", "φθηνά ξενοδοχεία στην Αθήνα"],
  ["win1254", "İstanbul’da ucuz uçak bileti, güneşli günler, çığır açan şirket"],
  ["win1255", "מלונות זולים בתל אביב"],
  ["win1256", "فنادق رخيصة في دبي"],
  ["macroman", "Crème brûlée à la française, très bon marché, été, hôtel près de la forêt"],
  ["cp949", "서울 호텔 예약 저렴한 항공권"],
  ["gbk", "北京便宜的酒店预订和机票"],
  ["big5", "台北便宜的飯店預訂和機票"],
])("detects %s", async (encoding, text) => {
  expect(await ads(file("a.txt", encode(`${text}\n`, encoding)))).toEqual([text]);
});

// Too short to be detected.
const russian = encode("id,title\n1,чай\n", "win1251");

test.each([
  ["a.csv", russian],
  ["a.csv.gz", gzipSync(russian)],
  ["a.zip", zip({ "a.csv": russian })],
])("reads %s in the encoding that is given", async (name, bytes) => {
  expect(await ads(file(name, bytes))).not.toEqual(["1: чай"]);
  expect(await ads(file(name, bytes, 3), { encoding: "Windows-1251" })).toEqual(["1: чай"]);
});

test("the given encoding wins over valid UTF-8", async () => {
  expect(await ads(file("a.txt", "é"), { encoding: "latin1" })).toEqual(["Ã©"]);
});

test("the given encoding reaches the files of a tar archive", async () => {
  const read = (encoding) => collect(readDocuments(fixture("curlie-dump.tar.gz"), { encoding }));
  expect((await read("utf-8")).flatMap(textsOf)).toHaveLength(2);
  expect(await read("utf-16le")).toEqual([]);
});

test("a workbook keeps its own encoding", async () => {
  const book = workbook({ A: [["title"], ["café"]] });
  expect(await ads(file("a.xlsx", book), { encoding: "win1251" })).toEqual(["café"]);
});

test.each(["klingon", "", "constructor"])("refuses the encoding %j", async (encoding) => {
  for (const source of [file("a.txt", ""), file("a.xlsx", workbook({ A: [["title"]] }))])
    await expect(ads(source, { encoding })).rejects.toMatchObject({ code: "INVALID_OPTION" });
});
