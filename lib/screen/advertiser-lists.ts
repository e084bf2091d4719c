// A policy's lists of advertisers and apps: `badv`, `bapp` and `allow`.
import { domainToASCII } from "node:url";
import { invalid } from "../check-options.js";
import { advertiserKey } from "../text/advertisers.js";
import { ADVERTISER_SEPARATOR, APP_SCHEME, FIELD_SEPARATOR } from "../text/text-batch.js";
import type { Policy } from "./policy.js";

/** The host of an address or of a bare domain, which may start with `*.`. */
const HOST =
  /^\W*(?:[a-z][a-z\d+-]*:\/\/)?(?:[^\s/?#@]*@)?(?:www\.)?([\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)+)(?![\p{L}\p{N}_-]|\.?,?\s)/iu;
/** An address with a path, or a wildcard that is no domain's: the lists go by whole domains. */
const NO_DOMAIN = /\.\w+\/[^\s]|^\s*\*?\.[^.]*$/;
const STORE_ID =
  /(?:play\.google\.com\/\S{0,200}?|market:\/\/details)[?&]id=([\w.]+)|apple\.com\/\S{0,200}?\bid(\d+)/i;
/** No address that matters is longer, nor has an ad more. */
const MAX_LENGTH = 2048;
const MAX_WORDS = 4096;

function hostOf(text: string): string | undefined {
  const host = HOST.exec(text.slice(0, MAX_LENGTH).trim())?.[1].toLowerCase();
  return host && (/^[!-~]+$/.test(host) ? host : domainToASCII(host) || host);
}

/** A text that is only domains, as "a.com, b.com" is, stands for each of them. */
function splitDomains(text: string): string[] {
  const parts = text
    .trim()
    .split(/[\s,;|]+/, MAX_WORDS)
    .filter(Boolean);
  return parts.length > 1 && parts.every(hostOf) ? parts : [text];
}

/** Apple's ids come with "id" before them or without. */
function appKey(text: string): string {
  const [, android, apple] = STORE_ID.exec(text) ?? [];
  return (android ?? apple ?? text)
    .trim()
    .toLowerCase()
    .replace(/^id(?=\d+$)/, "");
}

class Advertisers {
  private readonly domains = new Set<string>();
  private readonly names = new Set<string>();
  /** Those of the domains' keys. */
  private readonly namesOfDomains = new Set<string>();

  constructor(list: string, entries: readonly string[]) {
    for (const entry of entries.flatMap(splitDomains)) {
      const host = hostOf(entry);
      const key = advertiserKey(host ?? entry);
      if ((!host && !key) || NO_DOMAIN.test(entry.slice(0, MAX_LENGTH)))
        throw invalid(`an entry of ${list}`, "a whole domain or a name", entry);
      (host ? this.domains : this.names).add(host ?? key);
      // A subdomain, such as a shop on a platform, does not stand for the platform's name.
      if (host?.replaceAll("-", "").startsWith(`${key}.`)) this.namesOfDomains.add(key);
    }
  }

  /** A domain matches itself and its subdomains, and a name the same name. */
  has(advertiser: string): boolean {
    const labels = hostOf(advertiser)?.split(".");
    if (!labels) return this.names.has(advertiserKey(advertiser));
    return labels.some((_, from) => this.domains.has(labels.slice(from).join(".")));
  }

  /** Also takes "DraftKings" and "draftkings.com" for one advertiser, which errs towards listing. */
  resembles(advertiser: string): boolean {
    const isHost = hostOf(advertiser) !== undefined;
    const others = isHost ? this.names : this.namesOfDomains;
    return this.has(advertiser) || (others.size > 0 && others.has(advertiserKey(advertiser)));
  }
}

export type Listing = { readonly list: "badv" | "bapp" | "allow"; readonly entry: string };

export class AdvertiserLists {
  private readonly blocked: Advertisers;
  private readonly allowed: Advertisers;
  private readonly apps: ReadonlySet<string>;

  static of({ badv = [], bapp = [], allow = [] }: Policy): AdvertiserLists | undefined {
    return badv.length + bapp.length + allow.length > 0 ? new AdvertiserLists(badv, bapp, allow) : undefined;
  }

  private constructor(badv: readonly string[], bapp: readonly string[], allow: readonly string[]) {
    this.blocked = new Advertisers("badv", badv);
    this.allowed = new Advertisers("allow", allow);
    this.apps = new Set(
      bapp
        .flatMap((entry) => entry.split(/[\s,;]+/))
        .filter(Boolean)
        .map(appKey),
    );
  }

  /** The list that settles an ad, given its text with its URLs whole. */
  find(text: string): Listing | undefined {
    const [title, description = "", url = "", field = ""] = text.split(FIELD_SEPARATOR);
    const listed = field ? field.split(ADVERTISER_SEPARATOR, MAX_WORDS) : [];
    const names = listed.filter((name) => !name.startsWith(APP_SCHEME)).flatMap(splitDomains);
    // The field does not tell two names from one with a comma.
    const whole = names.length > 1 && !names.some(hostOf) ? [names.join(ADVERTISER_SEPARATOR)] : [];
    const bundles = listed.flatMap((name) =>
      name.startsWith(APP_SCHEME) ? name.slice(APP_SCHEME.length) : [],
    );
    const urls = addressesIn(url);
    // An ad that says nothing else of its advertiser is known by the addresses in its text.
    const addresses = names.length + urls.length > 0 ? urls : addressesIn(`${title} ${description}`);

    const advertiser = [...names, ...whole, ...addresses].find((own) => this.blocked.resembles(own));
    if (advertiser) return { list: "badv", entry: hostOf(advertiser) ?? advertiser };
    const app = [...bundles, ...addresses]
      .map((own) => appKey(own.slice(0, MAX_LENGTH)))
      .find((key) => this.apps.has(key));
    if (app) return { list: "bapp", entry: app };
    // Anyone can write a trusted name in a text, or add it to a list of domains.
    const declared = names.length > 0 ? names : urls;
    const isAllowed = [declared, whole].some(
      (all) => all.length > 0 && all.every((own) => this.allowed.has(own)),
    );
    return isAllowed ? { list: "allow", entry: declared[0] } : undefined;
  }
}

function addressesIn(text: string): string[] {
  return text
    .split(/\s+/, MAX_WORDS)
    .filter((word) => word.includes(".") && (hostOf(word) || STORE_ID.test(word.slice(0, MAX_LENGTH))));
}
