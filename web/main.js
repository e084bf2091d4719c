import { renderAd } from "./ad.js";
import { call, TokenNeeded, useToken } from "./api.js";
import { byId, fieldById, figure, fill, note, showLatest } from "./dom.js";
import { renderFile } from "./file.js";
import { renderKeyword } from "./keyword.js";

/** Shows results as the user types. @param {string} id @param {(text: string) => Promise<Node[]>} render */
function follow(id, render) {
  const field = fieldById(id);
  const show = showLatest(byId(`${id}-result`));
  field.addEventListener("input", () => show(async () => (field.value.trim() ? render(field.value) : [])));
  for (const example of document.querySelectorAll(`[data-for=${id}] button`))
    example.addEventListener("click", () => fill(field, example.getAttribute("value") ?? ""));
}

function acceptFiles() {
  const [field, zone] = [fieldById("file"), byId("drop")];
  const show = showLatest(byId("file-result"));
  const take = (/** @type {File | undefined} */ file) => {
    if (!file) return;
    byId("file-result").replaceChildren(note(`Classifying ${file.name}…`));
    show(() => renderFile(file));
  };
  field.addEventListener("change", () => {
    take(field.files?.[0]);
    // Choosing the same file again, once edited, must count as a change.
    field.value = "";
  });
  // The whole page takes a drop, or a near miss would leave it for the file.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (file) event.preventDefault();
    zone.classList.remove("over");
    take(file);
  });
}

/** Describes the model, and so finds out whether the token will do. */
async function connect() {
  try {
    /** @type {import("../lib/index.js").ModelInfo} */
    const { categories, documents } = await call("v1/model");
    byId("model").textContent =
      `${figure(categories)} categories, learnt from ${figure(documents)} documents`;
    byId("sign-in").hidden = true;
    for (const field of [fieldById("ad"), fieldById("keyword")]) fill(field, field.value);
  } catch (error) {
    const hasTried = fieldById("token").value !== "";
    if (error instanceof TokenNeeded || hasTried) byId("sign-in").hidden = false;
    else byId("model").textContent = /** @type {Error} */ (error).message;
    if (hasTried) byId("sign-in-error").textContent = "The server did not accept that token.";
  }
}

follow("ad", renderAd);
follow("keyword", renderKeyword);
acceptFiles();
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  useToken(fieldById("token").value.trim());
  connect();
});
connect();
