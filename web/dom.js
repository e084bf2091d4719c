/**
 * Strings become text nodes, so nothing that a user or a model wrote is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function fieldById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** Sets a field as if it were typed into. @param {HTMLInputElement} field @param {string} text */
export function fill(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input"));
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {number} count */
export function figure(count) {
  return count.toLocaleString("en");
}

/** @param {string} text */
export function note(text) {
  return element("p", { className: "quiet" }, text);
}

/** A path whose last name stands out. @param {readonly string[]} path */
function pathLabel(path) {
  const above = path.slice(0, -1).map((name) => `${name} › `);
  return element("span", {}, element("span", { className: "above" }, ...above), ...path.slice(-1));
}

/** A labelled bar, filled to `share`. @param {readonly string[]} path @param {number} share @param {string} value */
export function bar(path, share, value) {
  const track = element("span", { className: "track" });
  track.style.setProperty("--share", `${100 * share}%`);
  return element(
    "div",
    { className: "bar" },
    pathLabel(path),
    track,
    element("span", { className: "figure" }, value),
  );
}

/**
 * Shows in `place` what `render` gives, or its error. Only the latest call is shown, in whatever order the responses arrive.
 * @param {HTMLElement} place
 */
export function showLatest(place) {
  let latest = 0;
  return async (/** @type {() => Promise<Node[]>} */ render) => {
    const call = ++latest;
    const nodes = await render().catch((error) => [element("p", { className: "error" }, error.message)]);
    if (call === latest) place.replaceChildren(...nodes);
  };
}
