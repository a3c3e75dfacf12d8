// One column of the scene's curve against seconds, with a mark wherever the cities changed.

import { Surface } from "./surface.js";

export const COLUMNS = { seconds: 0, length: 1, branching: 2, edited: 3 };
const WIDTH = Object.keys(COLUMNS).length;
const OPENING = 0.03; // of the time; the first, long tours may run off the top, or they would flatten the rest
const tick = new Intl.NumberFormat("en", { maximumSignificantDigits: 9 }).format;

/** Round values from `low` to `high`, about `count` of them. */
function ticks(low, high, count) {
  const rough = (high - low) / count;
  const step = [1, 2, 5, 10].map((each) => each * 10 ** Math.floor(Math.log10(rough))).find((each) => each >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step + 0);
}

export function chart(canvas, scene, column, ink) {
  const surface = new Surface(canvas, (pen, colour) => {
    const [width, height] = surface.size;
    const rows = Array.from({ length: scene.curve.length / WIDTH }, (_, i) => scene.curve.subarray(i * WIDTH))
      .filter((row) => !Number.isNaN(row[column]));
    Object.assign(pen, { fillStyle: colour("muted"), strokeStyle: colour("line"), textBaseline: "middle" });
    if (!rows.length) {
      pen.textAlign = "center";
      pen.fillText("Drawn as the search runs", width / 2, height / 2);
      return;
    }

    const values = rows.map((row) => row[column]);
    const settled = rows[0][COLUMNS.seconds] * (1 - OPENING) + rows.at(-1)[COLUMNS.seconds] * OPENING;
    const opening = Math.max(rows.findLastIndex((row) => row[COLUMNS.seconds] <= settled), 0);
    const [least, most] = [Math.min(...values), Math.max(...values.slice(opening))];
    const room = most - least > 1e-5 * most ? 0.08 * (most - least) : 0.01 * most || 1;
    const [low, high, end] = [least - room, most + room, rows.at(-1)[COLUMNS.seconds] || 1];
    const levels = ticks(low, high, 5);
    const left = 8 + Math.max(...levels.map((level) => pen.measureText(tick(level)).width));
    const [right, top, bottom] = [width - 16, 6, height - 18];
    const x = (seconds) => left + ((right - left) * seconds) / end;
    const y = (value) => Math.max(-9, bottom - ((bottom - top) * (value - low)) / (high - low));
    const stroke = (corners) => {
      pen.beginPath();
      corners.forEach((corner) => pen.lineTo(...corner));
      pen.stroke();
    };

    pen.textAlign = "right";
    for (const level of levels) {
      pen.fillText(tick(level), left - 6, y(level));
      stroke([[left, y(level)], [right, y(level)]]);
    }
    pen.textAlign = "center";
    for (const seconds of ticks(0, end, Math.max(2, width / 100))) pen.fillText(`${tick(seconds)} s`, x(seconds), height - 7);

    pen.strokeStyle = colour("muted");
    pen.setLineDash([2, 3]);
    for (const row of rows.filter((each) => each[COLUMNS.edited])) {
      stroke([top, bottom].map((level) => [x(row[COLUMNS.seconds]), level]));
    }
    pen.setLineDash([]);

    Object.assign(pen, { strokeStyle: colour(ink), fillStyle: colour(ink), lineWidth: 2, lineJoin: "round" });
    stroke(rows.flatMap((row, i) => [values[i - 1] ?? values[i], values[i]].map((value) => [x(row[COLUMNS.seconds]), y(value)])));
    pen.beginPath();
    pen.arc(x(rows.at(-1)[COLUMNS.seconds]), y(values.at(-1)), 3, 0, 2 * Math.PI);
    pen.fill();
  });
  return surface;
}
