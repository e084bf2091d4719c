import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../helpers.js";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");
const notice = read("NOTICE.md");
const licences = read("dist/bundle/LICENSES.txt");

/** Other people's files, by the comments that Rolldown leaves above their code. */
const bundled = readdirSync(join(ROOT, "dist/bundle"), { recursive: true })
  .filter((file) => file.endsWith(".cjs"))
  .flatMap((file) => read("dist/bundle", file).match(/(?<=^\/\/ )node_modules\/\S+$/gm) ?? []);

test("LICENSES.txt has the licence of each bundled file's package, and each file's own copyright", () => {
  expect(bundled).toContain("node_modules/stopword/src/stopwords_eng.js");
  const missing = [...new Set(bundled)].flatMap((file) => {
    const [folder] = file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/);
    const licence = readdirSync(join(ROOT, folder)).find((name) => /^licen[cs]e/i.test(name));
    const copyrights = read(file).match(/Copyright (\(c\) )?\d{4}[\w ,-]*/g) ?? [];
    return [read(folder, licence).trim(), ...copyrights]
      .filter((text) => !licences.includes(text))
      .map((text) => `${file}: ${text.slice(0, 60)}`);
  });
  expect(missing).toEqual([]);
});

test("NOTICE.md lists just the packages that ship, with their terms", () => {
  const listed = Array.from(notice.split("## Packages")[1].matchAll(/^\| (.*?) +\| (\S+)/gm))
    .slice(2)
    .flatMap(([, names, terms]) => names.split(", ").map((name) => `${name} ${terms}`));
  const shipped = Array.from(
    licences.matchAll(/^==== (\S+) \S+ \((.*)\)$/gm),
    ([, name, terms]) => `${name} ${terms}`,
  );
  expect(shipped).toContain("porter2 MIT");
  expect(new Set(listed)).toEqual(new Set(shipped));
});

test("NOTICE.md has the whole notice of each bundled stop-word list", () => {
  const notices = bundled
    .filter((file) => file.includes("/stopword/"))
    .flatMap((file) => read(file).match(/Copyright[\s\S]*?(?=\*\/)/) ?? []);
  expect(notices.length).toBeGreaterThan(0);
  for (const text of notices) expect(notice).toContain(text);
});
