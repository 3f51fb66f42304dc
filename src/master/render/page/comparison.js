'use strict';

const methods = data.columns.find((column) => column.workers === data.workers).methods;
const families = [...new Set(methods.map(({ name }) => name.split('+')[0]))];
const colourOf = (name) => [7, 4, 3, 0, 5, 1, 2].map((index) => colours[index])[families.indexOf(name.split('+')[0]) % 7];
const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
const meanings = {
  even: 'Rectangles of equal area.',
  coherence: 'Rectangles of equal cost, going by the last frames.',
  'axis-forest': 'Vertical strips, placed by a forest that was trained on this path.',
  forest: 'Rectangles of equal cost, as the trained model predicts it for this frame.',
  'self-trained': 'The same with a forest that learns from the film so far. It needs no model.',
  interleave: 'Small tiles, dealt out in turn.',
  queue: 'Cells from one queue, as the workers ask for them.',
  '+steal': 'A worker that runs dry takes tiles from a busy one.',
};
const picture = new Image();
let frame = data.frame;

function addRow(table, tag, texts, isBest = () => false) {
  const row = element(table).insertRow();
  texts.forEach((textContent, column) =>
    Object.assign(row.appendChild(document.createElement(tag)), { textContent }, isBest(column) && { className: 'best' }));
}

function fillTables() {
  for (const name of [...families, '+steal']) addRow('glossary', 'td', [name, meanings[name]]);
  addRow('table', 'th', ['Workers', ...data.columns.map((column) => column.workers)]);
  methods.forEach(({ name }, index) => {
    const figures = data.columns.map((column) => column.methods[index]);
    addRow('table', 'td', [name, ...figures.map(({ mean, p99 }) => `${percent(mean)} (${percent(p99, 0)})`)],
      (column) => column > 0 && figures[column - 1].mean === lowest(data.columns[column - 1].methods.map(({ mean }) => mean)));
  });
  addRow('totals', 'th', ['Method', 'Imbalance', 'Planning', 'Both', 'Flags of render run']);
  const least = lowest(methods.map(({ mean, planning }) => mean + planning));
  for (const { name, mean, planning, flags } of methods) {
    addRow('totals', 'td', [name, ...[mean, planning, mean + planning].map((share) => percent(share)), flags], () => mean + planning === least);
  }
}

function drawChart() {
  const least = 0.1;
  const series = methods.map(({ name, imbalances }) => ({
    label: name, key: name, keys: [name], colour: colourOf(name), dash: name.includes('+') ? '4 3' : undefined, width: 1.2,
    mark: imbalances.length > 1 ? undefined : 0,
    points: imbalances.map((value, x) => ({ x, y: Math.max(100 * value, least) })),
  }));
  const chart = lineFigure(element('chart'), {
    name: 'imbalance', title: `Replayed imbalance of each frame, on ${data.workers} workers`, width: 968, height: 300,
    note: 'Dotted uprights are cuts in the film, and the solid one is the frame shown below. A click on the plot picks a frame, and one on the legend hides a line.',
    x: { title: 'Frame', whole: true }, y: { title: 'Imbalance, %', base: 10 }, series, legend: series,
    decorate(figure, { xOf, top, bottom }) {
      const upright = (at, attributes) => figure.add('path', { d: `M${xOf(at)} ${top}V${bottom}`, stroke: ink, ...attributes });
      for (const cut of data.cuts) upright(cut, { 'stroke-dasharray': '1 3', class: 'cut' });
      upright(frame, { 'stroke-width': 1.5 });
      figure.svg.onclick = ({ clientX, clientY }) => {
        const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(figure.svg.getScreenCTM().inverse());
        if (y > bottom) return;
        frame = Object.keys(data.nanoseconds).map(Number).reduce((one, other) => (Math.abs(xOf(one) - x) <= Math.abs(xOf(other) - x) ? one : other));
        chart.redraw();
        drawFrame();
      };
    },
  });
}

function drawCosts(context, isOverPicture) {
  const costs = data.nanoseconds[frame];
  const sorted = [...costs].sort((a, b) => a - b);
  const [low, high] = [sorted[0], sorted[Math.floor(0.99 * sorted.length)]];
  const columns = Math.ceil(data.width / data.side);
  costs.forEach((cost, cell) => {
    const share = Math.min((cost - low) / (high - low || 1), 1);
    context.fillStyle = `rgba(${20 + 235 * share}, ${30 + 190 * share}, ${130 - 110 * share}, ${isOverPicture ? 0.6 : 1})`;
    context.fillRect(cell % columns * data.side, Math.floor(cell / columns) * data.side, data.side + (isOverPicture ? 0 : 1), data.side + (isOverPicture ? 0 : 1));
  });
  return `Dark blue is ${low} ns a pixel, and yellow ${high} or more. `;
}

function drawRegions(context, regions, zoom) {
  const heaviest = highest(regions.map((region) => region[4]));
  Object.assign(context, { font: `bold ${18 / zoom}px sans-serif`, textAlign: 'center', textBaseline: 'middle', lineJoin: 'round' });
  for (const [strokeStyle, width] of [['#000', 5], ['#fff', 2]]) {
    Object.assign(context, { strokeStyle, lineWidth: width / zoom });
    for (const region of regions) context.strokeRect(...region.slice(0, 4));
  }
  Object.assign(context, { strokeStyle: '#000', lineWidth: 4 / zoom });
  for (const [x, y, width, height, load] of regions.filter((region) => region[2] * zoom > 36 && region[3] * zoom > 20)) {
    context.fillStyle = load === heaviest ? '#ff8a70' : '#fff';
    for (const write of ['strokeText', 'fillText']) context[write](`${load}%`, x + width / 2, y + height / 2, width - 4 / zoom);
  }
}

function drawFrame() {
  const canvas = element('frame');
  const zoom = 1280 / Math.max(data.width, data.height);
  Object.assign(canvas, { width: Math.ceil(data.width * zoom), height: Math.ceil(data.height * zoom) });
  const context = canvas.getContext('2d');
  context.scale(zoom, zoom);
  const hasPicture = frame === data.frame;
  const showsCosts = element('costs').checked || !hasPicture;
  element('costs').disabled = !hasPicture;
  context.filter = showsCosts ? 'grayscale(1)' : 'none';
  if (hasPicture) context.drawImage(picture, 0, 0, data.width, data.height);
  context.filter = 'none';
  const scale = showsCosts ? drawCosts(context, hasPicture) : '';
  const { name, regions, imbalances } = methods.find((method) => method.name === element('method').value);
  drawRegions(context, regions[frame], zoom);
  element('frame-title').textContent = `Frame ${frame}: ${name} leaves ${percent(imbalances[frame])} imbalance`;
  element('scale').textContent = `${scale}Each region shows its time in percent of the mean, and the slowest is red. ` +
    `The recording has a picture of frame ${data.frame} only.`;
}

element('subject').textContent = `${data.title}. Messages take ${data.latency} µs.`;
element('totals-title').textContent = `On ${data.workers} workers, as a share of a worker's drawing`;
fillTables();
drawChart();
for (const { name, regions } of methods) {
  if (frame in regions) element('method').add(new Option(name, name, false, name === 'forest'));
}
picture.onload = element('method').onchange = element('costs').onchange = drawFrame;
// Going back to the page may restore the menu without a change event.
addEventListener('pageshow', () => setTimeout(drawFrame));
picture.src = `data:image/png;base64,${data.picture}`;
