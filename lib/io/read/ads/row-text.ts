import { joinFields } from "../../../text/text-batch.js";
import { isEmptyCell, parseList } from "../../tables/cells.js";
import { stripMatchType } from "./markup.js";
import type { TextColumns } from "./text-columns.js";

/** A row's text, with its fields joined. */
export function textOf(row: readonly string[], { alternatives, keywords }: TextColumns): string {
  let url = "";
  for (const fields of alternatives) {
    const title = joinCells(row, fields.title, keywords);
    const description = joinCells(row, fields.description);
    if (title || description) return joinFields({ title, description, url: joinCells(row, fields.url) });
    url ||= joinCells(row, fields.url);
  }
  return joinFields({ url });
}

function joinCells(row: readonly string[], columns: readonly number[], keywords?: readonly number[]): string {
  let text = "";
  for (const column of columns) {
    const cell = row[column];
    if (isEmptyCell(cell)) continue;
    const part =
      parseList(cell)?.map(assetText).join(" ") ?? (keywords?.includes(column) ? stripMatchType(cell) : cell);
    text = text ? `${text} ${part}` : part;
  }
  return text;
}

/** Microsoft Ads and the Google Ads API list headlines as `{"text": …, "pinnedField": …}`. */
function assetText(item: unknown): string {
  if (typeof item !== "object") return String(item);
  const text = Object.entries(item ?? {}).find(([key]) => key.toLowerCase() === "text")?.[1];
  return typeof text === "string" ? text : "";
}
