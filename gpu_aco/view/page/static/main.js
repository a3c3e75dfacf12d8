// Wires the parts together. The server holds all state but the view, so every tab shows the same search.

import * as api from "./api.js";
import { chart, COLUMNS } from "./chart.js";
import { Editor } from "./editor.js";
import { SettingsForm } from "./form.js";
import { listenToKeys, ZOOM_STEP } from "./keyboard.js";
import { CityMap } from "./map.js";
import { listenToPointer } from "./pointer.js";
import { showAlert, showLost, showStatus } from "./readout.js";

const byId = (id) => document.getElementById(id);
const send = (name, values) => attempt(api.command(name, values));

const scene = { xy: [], ids: [], tour: [], trails: [], strength: [], fixed: [], labels: {}, curve: [], map: {}, status: {} };
const map = new CityMap(byId("map"), scene);
const editor = new Editor(map, send, byId("remove"));
const charts = [
  chart(byId("length-chart"), scene, COLUMNS.length, "tour"),
  chart(byId("branching-chart"), scene, COLUMNS.branching, "trails"),
];
let form = null;
let connected = false;

/** Resolves to whether the work succeeded. If not, the page says why. */
function attempt(work) {
  scene.status.notice = null; // so that the same notice shows again if it still holds
  showAlert(null);
  return work.then(() => true, (error) => showAlert(error.message));
}

const toggle = async () => (scene.status.state === "running" ? send("pause") : (await form?.accepted()) && send("start"));
const scatter = (count) => send("scatter", { count, layout: byId("layout").value });
const open = ([file]) => file && attempt(api.upload(file));

const clicks = {
  start: toggle,
  step: async () => (await form.accepted()) && send("step"),
  reset: () => send("reset"),
  clear: () => send("clear"),
  undo: () => send("undo"),
  open: () => byId("file").click(),
  example: async () => (await scatter("200")) && toggle(),
  fit: () => map.fit(),
  "zoom-in": () => map.camera.zoom(ZOOM_STEP),
  "zoom-out": () => map.camera.zoom(1 / ZOOM_STEP),
  dismiss: () => showAlert(null),
};
for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
for (const button of document.querySelectorAll("[data-download]")) {
  button.addEventListener("click", () => attempt(api.download(button.dataset.download, scene.map.name)));
}
for (const layer of Object.keys(map.layers)) {
  byId(`show-${layer}`).addEventListener("change", ({ target }) => {
    map.layers[layer] = target.checked;
    map.surface.refresh();
  });
}
byId("scatter").addEventListener("submit", (event) => {
  event.preventDefault();
  scatter(byId("count").value);
});
byId("file").addEventListener("change", ({ target }) => {
  open(target.files);
  target.value = ""; // or choosing the same file again would be no change
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    byId("stage").classList.toggle("dropping", type === "dragover");
    if (type === "drop") open(event.dataTransfer.files);
  });
}
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("input")) byId("undo").click();
});
addEventListener("hashchange", () => location.reload());
listenToPointer(map, editor);
listenToKeys(map, editor, toggle);

async function onChanges(changes) {
  if (!form) {
    const description = await api.describeForm();
    form = new SettingsForm(description, (values) => api.command("configure", { values }));
    byId("layout").append(...description.layouts.map((layout) => new Option(layout)));
  }
  if (!connected) showAlert(null);
  connected = true;
  const replaced = changes.map && changes.map.serial !== scene.map.serial;
  if (changes.status && (changes.status.notice ?? null) !== (scene.status.notice ?? null)) showAlert(changes.status.notice);
  Object.assign(scene, changes);
  if (replaced) {
    editor.select(null);
    map.fit();
  }
  if (changes.xy) editor.catchUp();
  if (changes.settings) form.show(changes.settings);
  if (changes.xy || changes.tour || changes.trails) map.surface.refresh();
  if (changes.curve) charts.forEach((each) => each.refresh());
  showStatus(scene);
}

api.follow(onChanges, (message) => {
  connected = false;
  showLost(message);
});
