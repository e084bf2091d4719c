// What a column holds, by its `columnKey`. A nested field's key is its path run together, as `creativebody`.
import { columnKey } from "../../tables/columns.js";
import { TRANSLATIONS } from "./translations.js";

/** The objects that hold an ad's fields in the APIs of Google Ads, Meta and shops. */
const PARENTS = [
  "ad|product|item|node|fields|attributes|source|snapshot",
  "adgroup(?=ad|criterion)|criterion|segments|[a-z]*view|[a-z]+ad(?=head|desc|long|short)|infeed|outstream|shopping",
  "creative|objectstoryspec|assetfeedspec|(?:link|video|template|text)data",
].join("|");
/** What wraps a field's text, as in `title.rendered` and `long_headline.text`. */
const WRAPPER = "(?:text|infotext|content|value|rendered|html|asset(?:text)?)?";

const nested = (names: string) => new RegExp(`^(?:${PARENTS}){0,6}(?:${names})s?\\d*${WRAPPER}$`);

/** A column takes the first role that fits. */
const ROLES = {
  query: nested("(?:customer)?searchterm|(?:search|top)?quer(?:y|ie)"),
  keyword: nested("(?:search)?keyword"),
  title: nested(
    "(?:page|link|additional|structured)?title(?:part)?|(?:long|short|action)?headline(?:part)?|(?:link|template)dataname|^linktext|^ad(?=s?\\d*$)",
  ),
  description: nested(
    "(?:additional)?(?:long|short|link|structured)?description(?:line)?|desc|(?:additional)?bod(?:y|ie)|primarytext|textpart|(?<=data)message|photodatacaption|childattachment|(?<=snapshot)card|product\\d+(?:name|description)|(?:primary|body)copy|callouttext",
  ),
  text: /^(?:ad)?(?:text|copy)$|^asset(?:textassettext|calloutassetcallouttext|sitelinkasset(?:linktext|description\d))$/,
  // Meta's `ad_url` and `ad_snapshot_url` lead to its library, and say nothing of the product.
  url: nested(
    "(?<!^ad|snapshot)url|(?:final|display|visible|destination|landing(?:page)?|page|link|website)url|(?:display|perma)?link|landingpage|(?<=link|data)caption",
  ),
  name: /^(?:(?:product|item|node|fields|attributes|source)?name|content|creative|asset)$/,
};
export type Role = keyof typeof ROLES;

/** It is no role: it says nothing of where a table's header or text is. */
const ADVERTISER = new RegExp(
  `^(?:${PARENTS}|bid){0,6}(?:advertiser(?:(?:disclosed)?name|domain)?|brand(?:name)?|(?:page|business)name|adomain|vendor)s?$`,
);

const ID_NAMES = [
  "id|ad id|ad archive id|ad_group_ad.ad.id|creative id|keyword id|ad_group_criterion.criterion_id|item id",
  "offer id|product id|merchant product id|segments.product_item_id|shopping_product.item_id|node.id|asset.id",
].join("|");
const COUNT_NAMES = [
  "count|counts|query count|frequency|freq|impr.|impressions|metrics.impressions|avg. monthly searches",
  "searches|search volume|volume|weight|n",
].join("|");
const LABEL_NAMES = [
  "category|categories",
  "label|labels",
  "category path",
  "category id|category ids",
  "product category",
  "google product category|google shopping / google product category",
  "class|topic",
  "product type",
];
/** Figures that a totals row adds up. */
const METRIC =
  /^(?:metrics)?(?:impr|impressions|(?:link)?clicks|cost(?:micros)?|spend|amountspent|conversions|interactions|avgmonthlysearches|count|frequency|reach)$/;
/** Columns that place a row in an account, or describe its settings. They hold words, but not the ad's. */
const STRUCTURE =
  /^(?:campaign|adgroup|adset|account|customer|(?:ad|page)name$|(?:display)?path\d$|option\d|attribute\d|customlabel|serp|concept)|(?:type|status|statusreasons|intents?)$/;
/** What people and keyword tools put beside a keyword. */
const REMARK = /note|comment|remark|tags|parent|seed|cluster|group|theme|topic/;
/** Fields by which a record is one of Meta's ads, whose `name` is for the advertiser's own use. */
const META_AD_FIELD = /^(?:creative.|adset|(?:effective)?objectstory|assetfeedspec)/;
/** What Meta, Keyword Planner and templates add in brackets: "Headline (ad settings)", "Title (30 chars)". */
const ANNOTATION =
  /(?:adsettings|werbeanzeigeneinstellungen|advertentieinstellingen|(?:parametres|configurac|impostazioni)[a-z]+|byrelevance|max\d+[a-z]*|\d+char[a-z]*)$/;
/** No known name is longer. The limit spares the patterns the long cells of data rows. */
const MAX_KEY_LENGTH = 100;

/** The keys of names that `|` or line ends separate. */
export function keysOf(names: string): string[] {
  return names.trim().split(/[|\n]/).map(columnKey);
}

/** Builds a table on its first use, which a file of plain text never gets to. */
function lazily<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= build());
}

const translations = lazily(
  () =>
    new Map(
      Object.entries(TRANSLATIONS).flatMap(([kind, names]) =>
        kind.startsWith("total") ? [] : keysOf(names).map((key) => [key, kind as keyof typeof TRANSLATIONS]),
      ),
    ),
);

/** The keys of id columns, best first. */
export const idKeys = lazily(() => keysOf(`${ID_NAMES}${TRANSLATIONS.id}|sku`));
/** The keys of the columns that count a query, best first. */
export const countKeys = lazily(() => keysOf(`${COUNT_NAMES}${TRANSLATIONS.count}`));
/** Sets of synonyms for a column of labels, best first. */
export const labelKeys = lazily(() => [
  ...LABEL_NAMES.map(keysOf),
  ...keysOf(TRANSLATIONS.category).map((key) => [key]),
]);

export function withoutNumber(key: string): string {
  return key.replace(/(?<!\d)\d+$/, "");
}

export function roleOf(fullKey: string): Role | undefined {
  if (fullKey.length > MAX_KEY_LENGTH) return undefined;
  const key = fullKey.replace(ANNOTATION, "");
  const translated = translations().get(withoutNumber(key));
  return (Object.keys(ROLES) as Role[]).find((role) => role === translated || ROLES[role].test(key));
}

/** The name may end in a currency, as "Amount spent (EUR)" does. */
export function isMetricColumn(key: string): boolean {
  return [key, key.replace(/(?<=.{4})[a-z]{3}$/, "")].some(
    (name) => METRIC.test(name) || /^(metric|count)$/.test(translations().get(name) ?? ""),
  );
}

export function isLabelColumn(key: string): boolean {
  const name = withoutNumber(key);
  return labelKeys().some((synonyms) => synonyms.includes(name));
}

export function isAdvertiserColumn(key: string): boolean {
  return key.length <= MAX_KEY_LENGTH && (ADVERTISER.test(key) || translations().get(key) === "advertiser");
}

export function isStructureColumn(key: string): boolean {
  return STRUCTURE.test(key) || translations().get(withoutNumber(key)) === "structure";
}

export function isRemarkColumn(key: string): boolean {
  return REMARK.test(key);
}

export function isMetaAdField(key: string): boolean {
  return META_AD_FIELD.test(key);
}

/** Whether a header with this column looks like that of a table of ads, documents or queries. */
export function isAdColumn(key: string): boolean {
  return roleOf(key) !== undefined || isMetricColumn(key) || isLabelColumn(key) || idKeys().includes(key);
}
