// Charts, drawn by Chart.js. The library is fetched only by the pages that have one.

import { h } from "../core/dom.js";
import { day, roundEuros, shortDay } from "../core/format.js";

export const colour = (name, opacity = "") =>
  getComputedStyle(document.body).getPropertyValue(`--${name}`).trim() + opacity;
export const hue = (index, opacity) => colour(`hue-${index % 8}`, opacity);

/** `label` describes the chart to those who cannot see it. `write` formats a value in a tooltip. */
export function chart(
  label,
  {
    type = "line",
    labels,
    datasets,
    x,
    y,
    write = roundEuros,
    size = "",
    options,
    tooltip,
    plugins,
  },
) {
  const canvas = h("canvas", { role: "img", "aria-label": label });
  library().then((Chart) => {
    for (const old of Object.values(Chart.instances)) if (!old.canvas.isConnected) old.destroy();
    if (!canvas.isConnected) return;
    const isNamed = (item) => Boolean(datasets[item.datasetIndex].label);
    const describe = ({ dataset, parsed, raw }) =>
      ` ${dataset.label}: ${raw.text ?? write(parsed.y)}`;
    const title = ([first]) => (first?.raw.x ? day(first.raw.x) : first?.label);
    new Chart(canvas, {
      type,
      data: { labels, datasets },
      plugins,
      options: {
        interaction: { mode: labels ? "index" : "nearest", axis: "x", intersect: false },
        scales: {
          x: { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 18 }, ...x },
          y: {
            beginAtZero: true,
            border: { display: false },
            ticks: { maxTicksLimit: 6, callback: (value) => write(value) },
            ...y,
          },
        },
        plugins: {
          legend: {
            position: "bottom",
            align: "start",
            onClick: null,
            labels: { generateLabels, usePointStyle: true, boxWidth: 8, boxHeight: 8 },
          },
          tooltip: { filter: isNamed, callbacks: { title, label: describe }, ...tooltip },
        },
        ...options,
      },
    });
  });
  return h(`.chart.${size}`, canvas);
}

function generateLabels({ data }) {
  const entry = ({ label, shade, backgroundColor, pointStyle }) => ({
    text: label,
    fillStyle: shade ?? backgroundColor,
    fontColor: colour("quiet"),
    lineWidth: 0,
    pointStyle,
  });
  return data.datasets.filter(({ label }) => label).map(entry);
}

async function library() {
  await Promise.all([import("../vendor/chart.js/chart.umd.min.js"), document.fonts.ready]);
  const { defaults } = globalThis.Chart;
  Object.assign(defaults, {
    animation: false,
    maintainAspectRatio: false,
    color: colour("quiet"),
    borderColor: colour("rule"),
  });
  Object.assign(defaults.font, { family: getComputedStyle(document.body).fontFamily, size: 12 });
  Object.assign(defaults.plugins.tooltip, {
    backgroundColor: colour("pitch"),
    padding: 10,
    usePointStyle: true,
    boxWidth: 8,
    boxHeight: 8,
  });
  return globalThis.Chart;
}

export const point = (date, y, text) => ({ x: Date.parse(date), y, text });

export const line = (label, data, shade, more) => ({
  type: "line",
  label,
  data,
  borderColor: shade,
  backgroundColor: shade,
  borderWidth: 2,
  pointRadius: 0,
  pointHoverRadius: 4,
  ...more,
});

/** `pale` says of each bar whether its records are incomplete. */
export function bars(label, data, shade, { pale = [], ...more } = {}) {
  const backgroundColor = ({ dataIndex }) => shade + (pale[dataIndex] ? "55" : "");
  return {
    type: "bar",
    label,
    data,
    shade,
    backgroundColor,
    borderRadius: 2,
    maxBarThickness: 34,
    ...more,
  };
}

/** The two datasets that shade the space between two lines. */
export function band(lows, highs, shade) {
  const edge = { borderWidth: 0, pointHoverRadius: 0 };
  return [line("", lows, shade, edge), line("", highs, shade, { ...edge, fill: "-1" })];
}

/** An axis of days, with its ticks on the first days of years, or of months if it is short. */
export function timeAxis(first, last) {
  const [min, max] = [new Date(first), new Date(last)];
  const months = (max - min) / 2.63e9;
  const step = months > 30 ? 12 : months > 10 ? 3 : 1;
  const ticks = [];
  for (let at = 0, value = 0; value <= max; at += step) {
    for (const date of months < 5 ? [1, 15] : [1]) {
      value = Date.UTC(min.getUTCFullYear(), at, date);
      if (value >= min && value <= max) ticks.push({ value });
    }
  }
  const write = (value) =>
    step === 12 ? day(value).slice(-4) : step === 3 ? day(value).slice(2) : shortDay(value);
  return {
    type: "linear",
    min: +min,
    max: +max,
    afterBuildTicks: (axis) => (axis.ticks = ticks),
    ticks: { callback: write, maxRotation: 0, autoSkipPadding: 18 },
  };
}
