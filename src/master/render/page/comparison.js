'use strict';

const element = (id) => document.getElementById(id);
const methods = data.columns.find((column) => column.workers === data.workers).methods;
// Okabe and Ito's colours, which colour-blind readers can tell apart.
const colours = ['#999999', '#e69f00', '#cc79a7', '#0072b2', '#56b4e9', '#d55e00', '#009e73'];
const families = [...new Set(methods.map(({ name }) => name.split('+')[0]))];
const colourOf = (name) => colours[families.indexOf(name.split('+')[0])];

function addRow(table, tag, texts) {
  const row = element(table).insertRow();
  for (const text of texts) row.appendChild(document.createElement(tag)).textContent = text;
}

function fillTables() {
  const figures = ({ mean, p99 }) => `${(100 * mean).toFixed(1)} (${(100 * p99).toFixed(0)})`;
  addRow('table', 'th', ['Workers', ...data.columns.map((column) => column.workers)]);
  methods.forEach(({ name }, index) => {
    addRow('table', 'td', [name, ...data.columns.map((column) => figures(column.methods[index]))]);
  });
  addRow('totals', 'th', ['Method', 'Imbalance', 'Planning', 'Both', 'Flags of render run']);
  for (const { name, mean, planning, flags } of methods) {
    const percents = [mean, planning, mean + planning].map((share) => (100 * share).toFixed(1));
    addRow('totals', 'td', [name, ...percents, flags]);
  }
}

function drawChart() {
  const least = 0.1;
  new Chart(element('chart'), {
    type: 'line',
    data: {
      labels: methods[0].imbalances.map((_, frame) => frame),
      datasets: methods.map(({ name, imbalances }) => ({
        label: name,
        data: imbalances.map((value) => Math.max(100 * value, least)),
        borderColor: colourOf(name),
        backgroundColor: name.includes('+') ? 'transparent' : colourOf(name),
        borderDash: name.includes('+') ? [4, 3] : [],
        borderWidth: 1.5,
        pointRadius: imbalances.length > 1 ? 0 : 3,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: { title: { display: true, text: 'Frame' }, ticks: { maxTicksLimit: 12 } },
        y: { type: 'logarithmic', title: { display: true, text: 'Replayed imbalance, %' } },
      },
    },
  });
}

function drawFrame(picture) {
  const canvas = element('frame');
  const zoom = 1280 / Math.max(data.width, data.height);
  canvas.width = Math.ceil(data.width * zoom);
  canvas.height = Math.ceil(data.height * zoom);
  const context = canvas.getContext('2d');
  context.scale(zoom, zoom);
  context.filter = element('costs').checked ? 'grayscale(1)' : 'none';
  context.drawImage(picture, 0, 0, data.width, data.height);
  context.filter = 'none';

  const sorted = [...data.nanoseconds].sort((a, b) => a - b);
  const [low, high] = [sorted[0], sorted[Math.floor(0.99 * sorted.length)]];
  const columns = Math.ceil(data.width / data.side);
  element('scale').textContent = element('costs').checked ?
    `Dark blue is ${low} ns a pixel, and yellow ${high} or more.` : '';
  if (element('costs').checked) {
    data.nanoseconds.forEach((cost, cell) => {
      const share = Math.min((cost - low) / (high - low || 1), 1);
      context.fillStyle = `rgba(${20 + 235 * share}, ${30 + 190 * share}, ${130 - 110 * share}, 0.6)`;
      context.fillRect(cell % columns * data.side, Math.floor(cell / columns) * data.side, data.side, data.side);
    });
  }
  const { regions } = methods.find(({ name }) => name === element('method').value);
  for (const [colour, width] of [['#000', 5], ['#fff', 2]]) {
    context.strokeStyle = colour;
    context.lineWidth = width / zoom;
    for (const region of regions) context.strokeRect(...region);
  }
}

element('subject').textContent = `${data.title}. Messages take ${data.latency} µs.`;
element('chart-title').textContent = `Each frame, on ${data.workers} workers`;
element('frame-title').textContent = `Frame ${data.frame}: its costs and its split`;
element('totals-title').textContent = `On ${data.workers} workers, in percent of a worker's drawing`;
fillTables();
if (window.Chart) drawChart();
for (const { name, regions } of methods) {
  if (regions.length > 0 && !name.includes('+')) element('method').add(new Option(name, name, false, name === 'forest'));
}
const picture = new Image();
picture.onload = element('method').onchange = element('costs').onchange = () => drawFrame(picture);
picture.src = `data:image/png;base64,${data.picture}`;
