// Importing games and uploading videos.
import { byId, element, embedded, icon, post, within } from "../page.js";
import "./manage.js";

const PIECE_BYTES = 2 * 2 ** 20;
const PIECE_MS = 120000;
const TRIES = 8;
const POLL_MS = 1500;

const words = embedded("words");
const offline = byId("toast").dataset.offline;
const rows = new Map();
const sending = new Set();
let pollTimer;

const isOver = (upload) => upload.stage === "done" || upload.stage === "failed";
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** Gives {answer} or {refusal}, and neither if the referee was not reached. */
async function sendBytes(path, body) {
  try {
    const headers = { "Content-Type": "application/octet-stream" };
    const response = await fetch(path, { method: "POST", headers, body, signal: within(PIECE_MS) });
    const answer = await response.json();
    return response.ok ? { answer } : { refusal: answer.message };
  } catch {
    return {};
  }
}

function onFile(id, use) {
  byId(id).onchange = ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) use(file);
  };
}

async function importGame(file) {
  byId("import-problem").textContent = "";
  const { answer, refusal } = file.size > words.importLimit ? { refusal: words.tooLarge } : await sendBytes("/api/games", file);
  if (answer) location.assign(answer.address);
  else byId("import-problem").textContent = refusal ?? offline;
}

async function uploadVideo(file) {
  const complain = (message) => (byId("video-problem").textContent = message);
  complain("");
  const upload = await post("/api/uploads", { name: file.name, size: file.size }, complain);
  if (!upload) return;
  showUpload(upload);
  sending.add(upload.id);
  for (let offset = 0, failures = 0; offset < file.size && sending.has(upload.id); ) {
    const { answer, refusal } = await sendBytes(`/api/uploads/${upload.id}/${offset}`, file.slice(offset, offset + PIECE_BYTES));
    if (!sending.has(upload.id)) break;
    if (answer) {
      showUpload(answer);
      [offset, failures] = [offset + PIECE_BYTES, 0];
    } else if (refusal || ++failures === TRIES) {
      complain(refusal ?? offline);
      await cancel(upload.id);
    } else await pause(500 * 2 ** failures);
  }
  sending.delete(upload.id);
  poll();
}

async function cancel(id) {
  sending.delete(id);
  await post(`/api/uploads/${id}/cancel`, {}, () => {});
  poll();
}

function showUpload(upload) {
  if (!rows.has(upload.id)) {
    const stop = element("button", { className: "round", onclick: () => cancel(upload.id) }, icon("close"));
    stop.setAttribute("aria-label", words.cancel);
    const row = element("li", {}, element("b", {}, upload.name), stop, element("progress"), element("p"), element("div", { className: "row" }));
    row.querySelector("progress").setAttribute("aria-label", upload.name);
    rows.set(upload.id, row);
    byId("uploads").prepend(row);
  }
  const row = rows.get(upload.id);
  const [, , bar, message, links] = row.children;
  Object.assign(bar, { value: upload.progress, hidden: isOver(upload) });
  Object.assign(message, { textContent: upload.message, className: upload.stage === "failed" ? "problem" : "" });
  if (isOver(upload) && row.dataset.stage !== upload.stage) {
    const label = (at) => (upload.games.length > 1 ? `${words.review} ${at + 1}` : words.review);
    links.replaceChildren(...upload.games.map((href, at) => element("a", { className: "button", href }, label(at))));
    if (row.dataset.stage) refreshList();
  }
  row.dataset.stage = upload.stage;
}

async function poll() {
  const response = await fetch("/api/uploads", { signal: within(20000) }).catch(() => null);
  const uploads = response?.ok && (await response.json().catch(() => null));
  if (uploads) {
    for (const [id, row] of rows) {
      if (uploads.some((upload) => upload.id === id) || sending.has(id)) continue;
      row.remove();
      rows.delete(id);
    }
    uploads.reverse().forEach(showUpload);
  }
  clearTimeout(pollTimer);
  if (uploads ? !uploads.every(isOver) : response?.status !== 401) pollTimer = setTimeout(poll, POLL_MS);
}

/** Without loading the page again, which would break off an upload. */
async function refreshList() {
  const html = await fetch(location.href).then((response) => response.text(), () => "");
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const id of ["stored", "totals"]) if (fresh.getElementById(id)) byId(id).replaceWith(fresh.getElementById(id));
}

onFile("video", uploadVideo);
onFile("file", importGame);
byId("typed").onsubmit = (event) => {
  event.preventDefault();
  importGame(new Blob([event.target.elements.moves.value]));
};
for (const button of document.querySelectorAll("[data-delete-report]")) {
  button.onclick = async () => {
    if (confirm(words.deleteReport) && (await post(`/api/reports/${button.dataset.deleteReport}/delete`))) button.closest("li").remove();
  };
}
addEventListener("beforeunload", (event) => sending.size && event.preventDefault());
poll();
