import type * as htmlparser2 from "htmlparser2";
import { requireDependency } from "../../../package-root.js";

/** The parser's time for a tag grows with the depth. Browsers too stop nesting at 512. */
const MAX_OPEN_ELEMENTS = 512;
/** How many of the outer elements stay open when that limit is reached. */
const KEPT_ELEMENTS = 64;
const MAX_NAME_LENGTH = 64;

export interface TagHandler {
  onopentag(name: string, attributes: Record<string, string>): void;
  ontext(text: string): void;
  /** `isImplied` if the element has no end tag. */
  onclosetag(name: string, isImplied: boolean): void;
  /** Asked after each text. */
  isDone(): boolean;
}

/**
 * Parses HTML in linear time, however many tags are never closed. At the limit of depth the inner elements are
 * closed, and a new parser goes on inside the outer ones.
 */
export function parseTags(html: string, handler: TagHandler): void {
  const { Parser } = requireDependency<typeof htmlparser2>("htmlparser2");
  const open: string[] = [];
  for (let rest: string | undefined = html; rest !== undefined; ) {
    const reopened = open.map((name) => `<${name.slice(0, MAX_NAME_LENGTH)}>`).join("");
    const text: string = rest;
    let isReopening = true;
    let isPaused = false;
    rest = undefined;
    const pause = () => {
      isPaused = true;
      parser.pause();
    };
    const close = (isImplied: boolean) => handler.onclosetag(open.pop() as string, isImplied);
    const parser: htmlparser2.Parser = new Parser({
      onopentag(name, attributes, isImplied) {
        if (isReopening || isPaused) return;
        if (open.length < MAX_OPEN_ELEMENTS || isImplied) {
          open.push(name);
          return handler.onopentag(name, attributes);
        }
        pause();
        while (open.length > KEPT_ELEMENTS) close(true);
        // The next parser reads this tag again.
        rest = text.slice(text.indexOf("<", parser.startIndex - reopened.length));
      },
      ontext(data) {
        if (isPaused) return;
        handler.ontext(data);
        if (handler.isDone()) pause();
      },
      onclosetag(_, isImplied) {
        if (!isReopening && !isPaused && open.length > 0) close(isImplied);
      },
    });
    parser.write(reopened);
    isReopening = false;
    parser.end(text);
  }
}
