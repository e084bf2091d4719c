import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BIN, ROOT, workspace } from "./helpers.js";

const space = workspace();
const readme = readFileSync(join(ROOT, "README.md"), "utf8");
const blocksOf = (language) =>
  Array.from(readme.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs")), ([, code]) => code);

test("the README's commands do what it says", () => {
  cpSync(join(ROOT, "examples"), space.path("examples"), { recursive: true });
  const commands = Array.from(
    blocksOf("sh")
      .join("")
      .matchAll(/npx adtopic (.*)/g),
    ([, args]) => args,
  );
  const outputs = commands.map((args) =>
    execSync(`"${process.execPath}" "${BIN}" ${args}`, {
      cwd: space.folder,
      encoding: "utf8",
      stdio: "pipe",
    }),
  );
  expect(outputs).toHaveLength(8);
  const [first, , screened, suggested, , own, matched, thorough] = outputs;

  expect(JSON.parse(first).categories[0].path.at(-1)).toMatch(/hotel|resort/i);
  expect(readFileSync(space.path("topics.csv"), "utf8")).toMatch(
    /^2,a2,.*Insurance.*Pay Less for Car Cover/m,
  );
  expect(JSON.parse(screened).reasons[0].topic).toBe("gambling");
  expect(JSON.parse(suggested).senses.length).toBeGreaterThan(1);
  const names = own
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).categories[0].path.at(-1));
  expect(names).toEqual(["Stays", "Insurance", "Pets", "Courses", "Flights"]);
  expect(JSON.parse(matched).matches[0].id).toBe("a1");
  expect(JSON.parse(thorough).secondOpinion).toBe(true);
});

test("the README's program prints what its comments say", () => {
  mkdirSync(space.path("node_modules"));
  symlinkSync(ROOT, space.path("node_modules/adtopic"), "junction");
  const [program] = blocksOf("js");
  const printed = execFileSync(process.execPath, [space.write("example.mjs", program)], {
    encoding: "utf8",
    env: { ...process.env, FORCE_COLOR: "0" },
  });
  expect(printed.trimEnd().split("\n")).toEqual(
    Array.from(program.matchAll(/; \/\/ (.*)/g), ([, value]) => value),
  );
});

test("every link between the pages leads to a file and a heading", () => {
  const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((page) => `docs/${page}`)].filter(
    (page) => page.endsWith(".md"),
  );
  const anchorsOf = (path) =>
    Array.from(readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    Array.from(readFileSync(join(ROOT, page), "utf8").matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g))
      .filter(([, file, anchor]) => {
        const target = file ? join(ROOT, dirname(page), file) : join(ROOT, page);
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page} ${link}`),
  );
  expect(broken).toEqual([]);
});
