'use strict';

const element = (id) => document.getElementById(id);
const number = (value, digits = 0) => value.toLocaleString('en', { maximumFractionDigits: digits });
const withError = (estimate, digits) => (estimate ?
  `${estimate.mean.toFixed(digits)} ± ${estimate.standard_error.toFixed(digits)}` : 'none');
// Okabe and Ito's colours, which colour-blind readers can tell apart.
const colours = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#999999'];
const families = [['Spaceships', /^(xq|ov_q)/], ['Oscillators', /^(xp|ov_p)/], ['Still lifes', /^(xs|ov_s)/],
  ['Other outcomes', /^[yz]/]];
const objectsAtOnce = 60;

function add(parent, tag, text = '') {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

// The cells that an apgcode spells, in strips of five rows.
function cellsOf(code) {
  const cells = [];
  code.split('_')[1].match(/y.|./g).reduce(([x, top], token) => {
    if (token === 'z') return [0, top + 5];
    const value = parseInt(token.at(-1), 36);
    if (token[0] === 'y') return [x + 4 + value, top];
    if (token > 'v') return [x + value - 30, top];
    for (let row = 0; row < 5; ++row) if (value >> row & 1) cells.push([x, top + row]);
    return [x + 1, top];
  }, [0, 0]);
  return cells;
}

function pictureOf(code) {
  const cells = cellsOf(code);
  const [width, height] = [0, 1].map((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);
  const shown = Math.max(height, 8);
  const path = cells.map(([x, y]) => `M${x} ${y}h.88v.88h-.88z`).join('');
  return `<svg viewBox="0 ${(height - shown) / 2} ${width} ${shown}"><path d="${path}"/></svg>`;
}

function addObject(grid, [code, name, count, soups], ensemble) {
  const figure = add(grid, 'figure');
  if (code[0] === 'x') figure.innerHTML = pictureOf(code);
  const caption = add(figure, 'figcaption');
  if (name) add(caption, 'b', name);
  add(caption, 'span', number(count));
  add(caption, 'small', code.length > 60 ? `${code.slice(0, 57)}...` : code).title = code;
  if (ensemble.command) add(caption, 'small', `soup${soups.length > 1 ? 's' : ''} ${soups.join(', ')}`);
  if (count * 10000 < ensemble.soups) {
    figure.className = 'rare';
    add(caption, 'mark', `rare: 1 in ${number(Number((ensemble.soups / count).toPrecision(2)))} soups`);
  }
}

function showObjects(ensemble) {
  element('objects').replaceChildren();
  for (const [family, pattern] of families) {
    const objects = ensemble.objects.filter(([code]) => pattern.test(code));
    if (objects.length === 0) continue;
    add(element('objects'), 'h3', `${family} (${number(objects.length)})`);
    const grid = add(element('objects'), 'div');
    grid.className = 'objects';
    const button = add(add(element('objects'), 'p'), 'button', 'Show the rarer ones');
    const showUpTo = (end) => {
      for (const object of objects.slice(grid.children.length, end)) addObject(grid, object, ensemble);
      button.hidden = end >= objects.length;
    };
    button.onclick = () => showUpTo(objects.length);
    showUpTo(objectsAtOnce);
  }
}

function plot(id, datasets, [xTitle, xType], [yTitle, yType]) {
  if (!window.Chart) return;
  Chart.getChart(id)?.destroy();
  const axis = (text, type) => ({
    type,
    title: { display: true, text },
    ticks: type === 'linear' ? {} : {
      maxRotation: 0,
      autoSkip: false,
      callback: (value) => (/^[125]/.test(value.toExponential(3)) && (type === xType || /^1/.test(value.toExponential(3))) ? number(value, 9) : null),
    },
  });
  new Chart(element(id), {
    type: 'scatter',
    data: {
      datasets: datasets.map((dataset, index) => ({
        showLine: true,
        borderWidth: 1.5,
        borderColor: colours[index % colours.length],
        backgroundColor: colours[index % colours.length],
        ...dataset,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      plugins: { legend: { display: datasets.length > 1 } },
      scales: { x: axis(xTitle, xType), y: axis(yTitle, yType) },
    },
  });
}

function plotLifespans({ lifespans, settled }) {
  let left = settled;
  const points = lifespans.map(([lifespan, count]) => {
    left -= count;
    return { x: lifespan, y: left + count };
  });
  plot('lifespans', [{ data: points, pointRadius: ({ raw }) => (raw?.y <= 10 ? 2.5 : 0) }],
    ['Generations', 'linear'], ['Soups that lived at least so long', 'logarithmic']);
}

function show(ensemble) {
  const { title, soups, settled, kinds, objects, lifespan, density, curve, command } = ensemble;
  element('subject').textContent = [
    command ? `${number(soups)} soups of ${title}; ${number(settled)} settled.` : `A pattern: ${title}.`,
    lifespan ? `Lifespan: ${soups > 1 ? withError(lifespan, 1) : number(lifespan.max)} generations.` : '',
    density ? `Final density: ${withError(density, 5)}.` : '',
    `${number(kinds)} kinds of object${kinds > objects.length ? '; the CSV file has those that are not here' : ''}.`,
  ].join(' ');
  element('lives').hidden = settled < 2;
  element('densities').hidden = curve.length === 0;
  element('recipe').hidden = !command;
  element('command').textContent = command;
  element('longest').textContent = `Longest lived: ${ensemble.longest_lived.map(
    (entry) => `soup ${entry.soup} (${number(entry.lifespan)})`).join(', ')}.`;
  plotLifespans(ensemble);
  plot('curve', [{ data: curve.slice(1).map(([x, y]) => ({ x, y })), pointRadius: 0 }],
    ['Generation', 'logarithmic'], ['Share of live cells', 'linear']);
  showObjects(ensemble);
}

function showOverview() {
  element('overview').hidden = false;
  const addRow = (tag, texts) => {
    const row = element('ensembles').insertRow();
    for (const text of texts) add(row, tag, text);
  };
  const bounded = data.filter(({ density }) => density);
  addRow('th', ['Soups', 'Settled', 'Lifespan', bounded.length > 0 ? 'Final density' : '']);
  data.forEach(({ title, soups, settled, lifespan, density }, index) => {
    addRow('td', [title, `${number(settled)} of ${number(soups)}`, withError(lifespan, 1), density ? withError(density, 5) : '']);
    element('ensemble').add(new Option(title, index));
  });
  element('ensemble').onchange = () => show(data[element('ensemble').value]);
  const rules = [...new Set(bounded.map(({ rule }) => rule))];
  if (bounded.length === rules.length) return;
  element('final').parentElement.hidden = false;
  plot('final', rules.map((label) => ({
    label,
    data: bounded.filter(({ rule }) => rule === label).map(({ start, density }) => ({ x: start, y: density.mean }))
      .sort((one, other) => one.x - other.x),
  })), ['Density at the start', 'linear'], ['Final density', 'linear']);
}

if (data.length > 1) showOverview();
show(data[0]);
