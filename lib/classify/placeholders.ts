// Texts that stand in for an ad. Some have real words, such as "set" and "test", which would get a category.
import { FIELD_SEPARATOR, type TextBatch, textAt, textStart } from "../text/text-batch.js";

/** What analytics tools, spreadsheets in their main languages, and data frames write for a missing value. */
const MISSING_VALUES = new Set(
  `(not set)|(not provided)|(other)|(none)|(blank)|(empty)|(unknown)|(direct)|(no title)|(no data)|(not available)
  (nicht festgelegt)|(non défini)|(sin definir)|(não definido)|(non impostato)|(не задано)|(未設定)
  #n/a|#ref!|#value!|#name?|#num!|#div/0!|#null!|#spill!|#calc!|#error!|#field!|#getting_data
  #nv|#bezug!|#wert!|#zahl!|#überlauf!|#valeur!|#nom?|#nombre!|#n/d|#n/d!|#¡ref!|#¡valor!|#¿nombre?|#¡num!|#¡div/0!
  #rif!|#valore!|#nome?|#valor!|#núm!|#n/b|#verw!|#waarde!|#naam?|#getal!|#adr!|#arg!|#nazwa?|#liczba!|#dziel/0!
  #yok|#başv!|#değer!|#ad?|#н/д|#ссылка!|#знач!|#имя?|#число!|#дел/0!|#saknas!|#referens!|#värdefel!|#namn?
  <na>|<null>|[null]|[object object]|n/a|nan|null|undefined`.split(/\||\n */),
);
/** What people and editors type for now, and what tools leave, with any numbers, punctuation and repeats. */
const DUMMY_TEXT =
  /^(?:(?:test(?:ing)?(?: (?:ad|title|headline|description|text|product))?|untitled(?: (?:ad|product|design|document))?|placeholder(?: (?:ad|text))?|(?:dummy|sample) (?:ad|text)|(?:your|insert) (?:ad|text|headline|title) here|default title|no title|no description|not (?:set|provided|available)|unknown)\P{L}*)+$/u;
const LOREM_IPSUM = /^lorem ipsum dolor/i;

/** Longer texts are no placeholders, but for lorem ipsum. */
const MAX_LENGTH = 64;
/** 1 for the `prefixOf` each form above that starts with a letter. */
const STARTS = new Uint8Array(2 ** 15);
for (const start of "tes|unt|pla|dum|sam|you|ins|def|no |not|unk|n/a|und|nul|nan|lor".split("|"))
  STARTS[prefixOf(Buffer.from(start), 0)] = 1;
/** 1 for the first bytes of the other forms, and of a text whose first field is empty. */
const SIGNS = new Uint8Array(256);
for (const byte of Buffer.from(`(#<[ ${FIELD_SEPARATOR}`)) SIGNS[byte] = 1;

/** The low five bits of three bytes, which are the same in both letter cases. */
function prefixOf(bytes: Uint8Array, at: number): number {
  return ((bytes[at] & 31) << 10) | ((bytes[at + 1] & 31) << 5) | (bytes[at + 2] & 31);
}

export function isMissingValue(cell: string): boolean {
  return cell.length <= MAX_LENGTH && MISSING_VALUES.has(cell.trim().toLowerCase());
}

/** Whether it starts as lorem ipsum, or has only placeholders. The first bytes are tested first, so few texts become strings. */
export function isPlaceholder(texts: TextBatch, index: number): boolean {
  const start = textStart(texts, index);
  const startsAsOne = STARTS[prefixOf(texts.bytes, start)] | SIGNS[texts.bytes[start]];
  return startsAsOne !== 0 && readsAsPlaceholder(textAt(texts, index));
}

function readsAsPlaceholder(text: string): boolean {
  if (LOREM_IPSUM.test(text)) return true;
  if (text.length > MAX_LENGTH) return false;
  return text.split(FIELD_SEPARATOR).every((written) => {
    const field = written.trim().toLowerCase();
    return field === "" || MISSING_VALUES.has(field) || DUMMY_TEXT.test(field);
  });
}
