import { expect, test } from "vitest";
import { holdInMemory } from "../../lib/io/bytes/random-access.js";
import { openZip } from "../../lib/io/bytes/zip.js";
import { file, zip } from "./helpers.js";

const MIB = 2 ** 20;

/** Opens an archive of about `packed` bytes whose two files claim `unpacked` bytes in all. */
async function open(packed, unpacked) {
  const archive = zip({ a: "a", b: "b" });
  for (const at of [archive.indexOf("PK\x01\x02"), archive.lastIndexOf("PK\x01\x02")])
    archive.writeUInt32LE(unpacked / 2, at + 24);
  const end = archive.length - 22;
  const padded = Buffer.concat([archive.subarray(0, end), Buffer.alloc(packed), archive.subarray(end)]);
  return openZip("a.zip", await holdInMemory("a.zip", file("a.zip", padded).stream));
}

test("opens an archive as large as a workbook of a million ads", async () => {
  expect([...(await open(10 * MIB, 1024 * MIB)).keys()]).toEqual(["a", "b"]);
});

test("refuses one that unpacks to too much", async () => {
  await expect(open(MIB, 1024 * MIB)).rejects.toThrow("more than 500 times its size");
  await expect(open(10 * MIB, 4098 * MIB)).rejects.toThrow("more than 4096 MiB");
});
