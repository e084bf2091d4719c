// Gathers the notices that must go with other people's code.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseSync } from "rolldown/utils";

/** A package's own licence, and the notices of what it took from others. */
const NOTICE_FILE = /(^|[\\/])(licen[cs]e|copying|notice|(third|3rd)[-_]party)[^\\/]*$/i;
const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

const read = (...path) => readFileSync(join(...path), "utf8").trim();

/** Some packages credit the code that they adapted only in a comment, and the bundles keep none. */
function copyrightsIn(file) {
  if (!/\.[cm]?js$/.test(file)) return [];
  return parseSync(file, read(file))
    .comments.map(({ value }) => value.trim())
    .filter((text) => /copyright/i.test(text));
}

function noticesOf(folder, sources) {
  const { name, version, license } = JSON.parse(read(folder, "package.json"));
  const files = readdirSync(folder, { recursive: true })
    .filter((file) => NOTICE_FILE.test(file) && !file.includes("node_modules"))
    .sort();
  if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file`);
  const texts = new Set([...files.map((file) => read(folder, file)), ...sources.flatMap(copyrightsIn)]);
  return `${[`==== ${name} ${version} (${license})`, ...texts].join("\n\n")}\n`;
}

/** The notices of each package that one of these files belongs to, under a line `==== NAME VERSION (TERMS)`. */
export function licencesOf(files) {
  const folderOf = (file) => file.match(PACKAGE_FOLDER)?.[0];
  const folders = new Set(files.map(folderOf).filter(Boolean));
  const notices = Array.from(folders, (folder) =>
    noticesOf(folder, files.filter((file) => folderOf(file) === folder).sort()),
  );
  return [...new Set(notices)].sort().join("\n");
}
