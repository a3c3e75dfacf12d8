// The words and figures around the map, and which buttons can be pressed.

const byId = (id) => document.getElementById(id);
const number = (value, options) => new Intl.NumberFormat("en", options).format(value);
const fixed = (value, digits) => number(value, { minimumFractionDigits: digits, maximumFractionDigits: digits });

const FIGURES = {
  length: (length, { unit }) => number(length, Number.isInteger(length) ? {} : { maximumSignificantDigits: 8 }) + unit,
  gap_percent: (gap) => `${fixed(gap, 3)}%`,
  iterations: (count) => number(count),
  seconds: (seconds) => `${fixed(seconds, seconds < 10 ? 2 : 1)} s`,
  branching: (factor) => fixed(factor, 2),
};
const ENDINGS = { time: "Time is up", iterations: "Iterations done", target: "Target reached", converged: "Converged" };

/** A screen reader speaks a status whenever it is set, even to the same words. */
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function showStatus({ ids, tour, map, status }) {
  const cities = ids.length;
  const { state } = status;
  document.title = cities ? `${map.name} – gpu-aco` : "gpu-aco";
  say("problem", cities ? `${map.name} · ${number(cities)} ${cities === 1 ? "city" : "cities"}` : "");
  const words = { ready: cities ? "Ready" : "No cities", running: "Running", paused: "Paused", finished: ENDINGS[status.stopped_by] };
  say("state", words[state] + (status.backend ? ` · ${status.algorithm} on ${status.backend}` : ""));
  byId("state").dataset.state = state;
  for (const [name, text] of Object.entries(FIGURES)) say(name, (status[name] ?? null) === null ? "–" : text(status[name], map));
  byId("branching-chart").parentElement.hidden = (status.branching ?? null) === null;

  say("start", { running: "Pause", paused: "Resume", finished: "Run on" }[state] ?? "Start");
  const enabled = { start: cities, step: cities, reset: state !== "ready", clear: cities, undo: map.can_undo };
  for (const [id, can] of Object.entries(enabled)) byId(id).disabled = !can;
  for (const button of document.querySelectorAll("[data-download]")) button.disabled = !tour.length;
  document.querySelector('[data-download="geojson"]').hidden = !map.period;
  byId("welcome").hidden = cities > 0;
  byId("layers").hidden = byId("zoom").hidden = cities === 0;
}

export function showLost(message) {
  say("state", "Not connected");
  byId("state").dataset.state = "lost";
  for (const id of ["start", "step", "reset"]) byId(id).disabled = true;
  showAlert(message);
}

/** With no message, takes the last one away. */
export function showAlert(message) {
  byId("alert").hidden = !message;
  say("alert-text", message ?? "");
}
