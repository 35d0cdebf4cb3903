// Renaming, deleting and reporting, from the list and from the review.
import { byId, element, openSheet, post, toast } from "../page.js";

const form = byId("rename");
const complain = (message) => (byId("edit-problem").textContent = message);
let game;

function askToDelete(asking) {
  [form.hidden, byId("really").hidden] = [asking, !asking];
  complain("");
  if (asking) byId("keep").focus();
}

addEventListener("click", (event) => {
  const button = event.target.closest("[data-edit]");
  if (!button) return;
  game = JSON.parse(button.dataset.edit);
  form.elements.title.value = game.title;
  for (const field of form.querySelectorAll("[data-seat]")) {
    field.hidden = !game.seats.includes(field.dataset.seat);
    field.control.value = game.names[field.dataset.seat] ?? "";
  }
  askToDelete(false);
  openSheet("edit");
});

form.onsubmit = async (event) => {
  event.preventDefault();
  const names = Object.fromEntries(game.seats.map((seat) => [seat, form.elements[seat].value]));
  if (await post(`/api/games/${game.id}/rename`, { title: form.elements.title.value, names }, complain)) location.reload();
};
byId("ask-delete").onclick = () => askToDelete(true);
byId("keep").onclick = () => byId("edit").close();
byId("delete").onclick = async () => {
  if (await post(`/api/games/${game.id}/delete`, {}, complain)) location.replace(`/games${location.search}`);
};

byId("report")?.addEventListener("click", async () => {
  const { game, saved, download } = byId("report").dataset;
  const report = await post(`/api/games/${game}/report`, { step: Number(byId("scrub").value) });
  if (report) toast(saved, element("a", { href: report.address }, download));
});
