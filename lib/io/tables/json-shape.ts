const BLANKS = " *";
/** A string with no escapes. */
const STRING = String.raw`"([^"\\\0-\x1f]*)"`;
/** A value whose text is the same after parsing: no exponent, no trailing zero, few enough digits. */
const LITERAL = String.raw`(0|-?[1-9]\d*|-?(?:0|[1-9]\d{0,8})\.\d{0,5}[1-9]|true|false)`;

/**
 * The lines of a JSON Lines file nearly always have the same flat fields in the same order. A pattern made
 * from one record reads those four times as fast as `JSON.parse`, which is left the lines that do not match.
 */
export class FlatShape {
  private readonly pattern: RegExp;
  private readonly columns: number[];

  constructor(
    record: unknown,
    private readonly header: readonly string[],
  ) {
    const fields = Object.entries(typeof record === "object" ? (record ?? {}) : {}).filter(([key]) =>
      header.includes(key),
    );
    const members = fields.map(([key, value]) => {
      const name = JSON.stringify(key).replace(/[^\w"]/g, "\\$&");
      return `${BLANKS}${name}:${BLANKS}${typeof value === "string" ? STRING : LITERAL}`;
    });
    this.pattern = new RegExp(String.raw`\{${members.join(",")}${BLANKS}\}\r?\n`, "y");
    this.columns = fields.map(([key]) => header.indexOf(key));
  }

  /** Where the line that last matched ends. */
  get end(): number {
    return this.pattern.lastIndex;
  }

  /** The row for the line at `start`, if it has this shape. */
  match(text: string, start: number): string[] | undefined {
    this.pattern.lastIndex = start;
    const match = this.pattern.exec(text);
    if (!match) return undefined;
    const row = this.header.map(() => "");
    for (let field = 0; field < this.columns.length; field++) row[this.columns[field]] = match[field + 1];
    return row;
  }
}
