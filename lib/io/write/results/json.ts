import { languageOfAd, REASONS } from "../../../classify/predictions.js";
import { AdtopicError } from "../../../errors.js";
import { cattaxOf, describeCattax, schemeOf } from "../../../taxonomy/cattax.js";
import { asciiSet, type ByteWriter } from "../byte-writer.js";
import {
  CONFIDENCE_PLACES,
  cacheByNode,
  distinctNames,
  type Layout,
  type LayoutOptions,
  type Results,
  type Rows,
  SCORE_PLACES,
} from "./layout.js";

const UNESCAPED = asciiSet(/[ !#-[\]-~]/);
const ROW = Buffer.from('{"row":');
const ID = Buffer.from(',"id":"');
const CONFIDENCE = Buffer.from(',"confidence":');
const LANGUAGE = Buffer.from(',"language":"');
const CATEGORIES = ',"categories":[';
const NO_CATEGORIES = REASONS.map((reason) => Buffer.from(`${CATEGORIES}],"reason":"${reason}"`));

/** One JSON object a line. */
export function asLines<Answered extends Rows>(writeObject: Layout<Answered>["row"]): Layout<Answered> {
  return {
    row(out, results, index) {
      writeObject(out, results, index);
      out.byte(0x0a);
    },
  };
}

/** One JSON array, with an object on each line. */
export function asArray<Answered extends Rows>(writeObject: Layout<Answered>["row"]): Layout<Answered> {
  return {
    head: () => "[",
    row(out, results, index) {
      if (results.firstRow + index > 1) out.byte(0x2c);
      out.byte(0x0a);
      writeObject(out, results, index);
    },
    tail: "\n]\n",
  };
}

/** JSON Lines with the `cat` and `cattax` of an OpenRTB bid. */
export function openRtbLayout({ category, scheme, codeSchemes, ...options }: LayoutOptions): Layout {
  const offered = [scheme, ...(codeSchemes ?? [])].flatMap((name) => (name && cattaxOf(name)) || []);
  const cattax = options.cattax ?? offered[0];
  const wanted = schemeOf(cattax);
  if (wanted === undefined || (codeSchemes && !offered.includes(cattax))) {
    const has = describeCattax(offered);
    throw new AdtopicError("INVALID_OPTION", `cannot print OpenRTB categories: the model has ${has}`);
  }
  const codeOf = (node: number) => (wanted === scheme ? category(node).id : category(node).codes?.[wanted]);
  const fieldsOf = (nodes: number[]) =>
    `,"cat":${JSON.stringify([...new Set(nodes.flatMap((node) => codeOf(node) ?? []))])},"cattax":${cattax}`;
  const fieldsOfOne = cacheByNode((node) => fieldsOf([node]));
  return {
    row(out, results, index) {
      const { found, nodes, reasons, top } = results.predictions;
      openObject(out, results, index);
      if (found[index] === 1) out.bytes(fieldsOfOne(nodes[index * top]));
      else out.text(fieldsOf([...nodes.subarray(index * top, index * top + found[index])]));
      if (found[index] === 0) out.text(`,"reason":"${REASONS[reasons[index]]}"`);
      closeObject(out, results, index);
      out.byte(0x0a);
    },
  };
}

export function resultObject({ category }: LayoutOptions): Layout["row"] {
  const opening = (prefix: string) =>
    cacheByNode((node) => {
      const { id, path, codes } = category(node);
      return `${prefix}${JSON.stringify({ id, path, codes }).slice(0, -1)},"score":`;
    });
  const first = opening(CATEGORIES);
  const further = opening(",");
  return (out, results, index) => {
    const { found, nodes, scores, confidences, reasons, top } = results.predictions;
    openObject(out, results, index);
    for (let rank = 0, slot = index * top; rank < found[index]; rank++, slot++) {
      out.bytes(rank === 0 ? first(nodes[slot]) : further(nodes[slot]));
      out.decimal(scores[slot], SCORE_PLACES);
      out.bytes(CONFIDENCE);
      out.decimal(confidences[slot], CONFIDENCE_PLACES);
      out.byte(0x7d);
    }
    if (found[index] > 0) out.byte(0x5d);
    else out.bytes(NO_CATEGORIES[reasons[index]]);
    closeObject(out, results, index);
  };
}

export function openObject(out: ByteWriter, { batch, firstRow }: Rows, index: number): void {
  out.bytes(ROW);
  out.integer(firstRow + index);
  const id = batch.ids?.[index];
  if (id === undefined) return;
  out.bytes(ID);
  if (!out.plainText(id, UNESCAPED)) out.text(JSON.stringify(id).slice(1, -1));
  out.byte(0x22);
}

const keysByHeader = new WeakMap<string[], string[]>();

function closeObject(out: ByteWriter, results: Results, index: number): void {
  const { predictions } = results;
  const { secondOpinions, explanations } = predictions;
  const language = languageOfAd(predictions, index);
  if (language) {
    out.bytes(LANGUAGE);
    out.plainText(language, UNESCAPED);
    out.byte(0x22);
  }
  if (secondOpinions) out.text(`,"secondOpinion":${secondOpinions[index] === 1}`);
  if (explanations?.[index]) out.text(`,"explanation":${JSON.stringify(explanations[index])}`);
  writeInput(out, results, index);
  out.byte(0x7d);
}

/** The user's own columns, if they are kept. */
export function writeInput(out: ByteWriter, { batch: { header, cells } }: Rows, index: number): void {
  if (!header || !cells) return;
  const keys = keysByHeader.get(header) ?? distinctNames(header).map((name) => JSON.stringify(name));
  keysByHeader.set(header, keys);
  out.text(`,"input":{${keys.map((key, column) => `${key}:${JSON.stringify(cells[index][column])}`)}}`);
}
