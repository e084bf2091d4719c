import { call } from "./api.js";
import { bar, element, figure, note } from "./dom.js";

/** @typedef {import("../lib/index.js").Category & { count: number }} Topic */

const MAX_BYTES = 16 * 2 ** 20;
const MAX_BARS = 8;
/** Tells Excel that the file is UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

let download = "";

/** A file's results to download, and a chart of its topics. @param {File} file */
export async function renderFile(file) {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is over 16 MiB; use "adtopic classify" for it.`);
  /** @type {{ rows: number, topics: Topic[], notices: string[], csv: string }} */
  const { rows, topics, notices, csv } = await call(
    `v1/classify/file?${new URLSearchParams({ name: file.name })}`,
    file,
  );
  URL.revokeObjectURL(download);
  download = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, csv], { type: "text/csv" }));
  const name = `${file.name.replace(/\.\w+$/, "")}-classified.csv`;
  return [
    element(
      "div",
      { className: "row" },
      element("span", {}, `${figure(rows)} ${rows === 1 ? "ad" : "ads"} in ${file.name}`),
      element("a", { className: "primary", href: download, download: name }, "Download CSV"),
    ),
    element("h3", {}, "Ads by topic"),
    element("div", { className: "bars chart" }, ...chart(topics, rows)),
    element("div", { className: "notices" }, ...notices.map(note)),
  ];
}

/** @param {Topic[]} topics @param {number} rows */
function chart(topics, rows) {
  const groups = groupsOf(topics);
  const rest = groups.splice(MAX_BARS);
  const unplaced = rows - total(topics);
  const others = [
    rest.length > 0 &&
      `${figure(total(rest))} in ${rest.length} other ${rest.length === 1 ? "topic" : "topics"}`,
    unplaced > 0 && `${figure(unplaced)} with no category`,
  ].filter(Boolean);
  const bars = groups.map(({ path, count }) => bar(path, count / groups[0].count, figure(count)));
  return others.length > 0 ? [...bars, note(others.join(", "))] : bars;
}

/** Groups at the deepest level that fits the chart, so a travel agent's file is not one bar. @param {Topic[]} topics */
function groupsOf(topics) {
  const levels = Math.max(...topics.map(({ path }) => path.length));
  let groups = groupsAt(topics, 1);
  for (let depth = 2; depth <= levels; depth++) {
    const finer = groupsAt(topics, depth);
    if (finer.length > MAX_BARS && groups.length > 2) break;
    groups = finer;
  }
  return groups;
}

/** @param {Topic[]} topics @param {number} depth */
function groupsAt(topics, depth) {
  /** @type {Map<string, { path: string[], count: number }>} */
  const groups = new Map();
  for (const topic of topics) {
    const path = topic.path.slice(0, depth);
    const key = JSON.stringify(path);
    groups.set(key, { path, count: (groups.get(key)?.count ?? 0) + topic.count });
  }
  return [...groups.values()].sort((left, right) => right.count - left.count);
}

/** @param {{ count: number }[]} items */
function total(items) {
  return items.reduce((sum, { count }) => sum + count, 0);
}
