import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { BIN, run, WORKED, workspace } from "../helpers.js";

const space = workspace();
const model = space.path("worked.model");
const docs = join(WORKED, "docs.tsv");
const parseLines = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

let built;
beforeAll(() => {
  const published = "--method centroid --analyzer plain --min-f 2 --min-co 2".split(" ");
  built = run([
    "build",
    "--docs",
    docs,
    "--queries",
    join(WORKED, "queries.txt"),
    "--out",
    model,
    ...published,
  ]);
});

test("build says on standard error which alpha it chose", () => {
  expect(built).toMatchObject({ status: 0, stdout: "", stderr: expect.stringMatching(/chose alpha 0: hF/) });
});

test("classify prints what the library returns, a line for each line", () => {
  const lines = ["Resort, free Internet", "", "qqq", "java coffee"];
  const { stdout } = run(["classify", "--model", model, "--top", "2", "--alpha", "0.6"], {
    input: lines.join("\n"),
  });
  expect(parseLines(stdout)).toEqual(space.open(model).classifyBatch(lines, { top: 2, alpha: 0.6 }));
});

test("an output file takes its format from its name", () => {
  const out = space.path("out.csv");
  run(["classify", "--model", model, "--text", "coffee", "--out", out]);
  expect(readFileSync(out, "utf8")).toMatch(
    /^row,id,category_id,category,score,confidence,reason\r?\n1,,\d+,Food > Coffee,0\.\d+,/,
  );
});

test("--encoding overrides the detector", () => {
  const file = space.write("cyrillic.csv", Buffer.from("title\n\xf7\xe0\xe9\n", "latin1"));
  const { stdout } = run([
    "classify",
    file,
    "--model",
    model,
    "--keep-columns",
    "--encoding",
    "windows-1251",
  ]);
  expect(JSON.parse(stdout).input).toEqual({ title: "чай" });
  expect(run(["classify", file, "--model", model, "--encoding", "klingon"]).status).toBe(2);
});

test("related, info and verify print JSON", () => {
  expect(JSON.parse(run(["related", "resort", "--top", "1", "--model", model]).stdout)).toEqual([
    { term: "spa", score: 1.062245 },
  ]);
  expect(JSON.parse(run(["info", model]).stdout)).toMatchObject({
    method: "centroid",
    categories: 12,
    documents: 11,
    engine: "native",
  });
  expect(JSON.parse(run(["info", model, "--engine", "ts"]).stdout).engine).toBe("ts");
  expect(JSON.parse(run(["verify", model]).stdout).ok).toBe(true);
});

test.each([
  ["a missing file", () => ["classify", space.path("none.txt"), "--model", model], /none\.txt: no such file/],
  ["a missing column", () => ["classify", docs, "--model", model, "--column", "headline"], /headline/],
  [
    "a damaged model",
    () => ["verify", space.write("cut.model", readFileSync(model).subarray(0, 900))],
    /damaged/,
  ],
  [
    "a folder that is not there",
    () => ["build", "--docs", docs, "--out", space.path("none/m")],
    /cannot write/,
  ],
])("%s gives one line and exit status 1", (_, args, message) => {
  const { status, stdout, stderr } = run(args());
  expect({ status, stdout, lines: stderr.trimEnd().split("\n") }).toEqual({
    status: 1,
    stdout: "",
    lines: [expect.stringMatching(message)],
  });
});

test.each([
  ["frobnicate"],
  ["classify --top x"],
  ["classify --text a --alpha 2"],
  ["classify a.txt --text a"],
  ["build --out m"],
])("`%s` is bad usage", (line) =>
  expect(run(line.split(" "), { cwd: space.folder })).toMatchObject({ status: 2, stdout: "" }),
);

test("threads change nothing in the output of a large file", () => {
  const words = ["beach hotel", "java compiler", "", "coffee beans", "wireless plans"];
  const rows = Array.from(
    { length: 600_000 },
    (_, i) => `a${i},${words[i % 5]} number ${i % 7} and other words\n`,
  );
  const file = space.write("large.csv", `id,title\n${rows.join("")}`);
  const [one, three] = ["1", "3"].map(
    (threads) => run(["classify", file, "--model", model, "--format", "tsv", "--threads", threads]).stdout,
  );
  expect(one.split("\n")).toHaveLength(rows.length + 2);
  expect(three === one).toBe(true);
});

test("a pipe gets each answer before it sends the next ad, and may close early", async () => {
  const child = spawn(process.execPath, [BIN, "classify", "--model", model]);
  for (const [row, text] of ["coffee", "hotel"].entries()) {
    child.stdin.write(`${text}\n`);
    expect(JSON.parse(await once(child.stdout, "data")).row).toBe(row + 1);
  }
  child.stdout.destroy();
  child.stdin.end("more\n");
  expect(await once(child, "exit")).toEqual([0, null]);
});

test.each([
  [["--text", "a", "--text", "b"], 2, "can be given once"],
  [["--column", "title", docs], 2, "put the file first"],
  [[space.write("list.csv", "cheap hotels\ndog food\n")], 1, "--input-format txt"],
])("classify %j refuses to lose an ad", (args, status, message) => {
  expect(run(["classify", "--model", model, ...args], { input: "" })).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
