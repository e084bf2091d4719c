import { escapeUTF8 } from "entities/escape";

/** HTML or SVG that is safe to put in a page as it is. */
export class Markup {
  constructor(readonly source: string) {}
}

type Piece = Markup | string | number | readonly Piece[];

/** A template in which everything but other markup is escaped. */
export function html(parts: TemplateStringsArray, ...pieces: Piece[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...pieces.map(sourceOf)));
}

function sourceOf(piece: Piece): string {
  if (piece instanceof Markup) return piece.source;
  return typeof piece === "object" ? piece.map(sourceOf).join("") : escapeUTF8(String(piece));
}
