'use strict';

const number = (value, digits = 0) => value.toLocaleString('en', { maximumFractionDigits: digits });
const withError = (estimate, digits) => (estimate ?
  `${estimate.mean.toFixed(digits)} ± ${estimate.standard_error.toFixed(digits)}` : 'none');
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

function plot(name, figure) {
  element(name).replaceChildren();
  lineFigure(element(name), { name, width: 968, height: 260, ...figure });
}

function plotLifespans({ title, lifespans, settled }) {
  let left = settled;
  const points = lifespans.map(([lifespan, count]) => {
    left -= count;
    return { x: lifespan, y: left + count, bare: left + count > 10 };
  });
  plot('lifespans', {
    title: `Lifespans: ${title}`, note: 'A lifespan is the first generation from which the population repeats. Dots are the last ten soups.',
    x: { title: 'Generations', from: 0 }, y: { title: 'Soups that lived at least so long', base: 10 }, series: [{ points, colour: colours[0], mark: 0 }],
  });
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
  plot('curve', {
    title: `Mean density: ${title}`, x: { title: 'Generation', base: 10 }, y: { title: 'Share of live cells', from: 0 },
    series: [{ points: curve.slice(1).map(([x, y]) => ({ x, y })), colour: colours[0] }],
  });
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
  const series = rules.map((label, mark) => ({
    label, mark, colour: colours[mark % colours.length],
    points: bounded.filter(({ rule }) => rule === label).sort((one, other) => one.start - other.start)
      .map(({ start: x, density: { mean: y, standard_error: error } }) => ({ x, y, low: y - error, high: y + error })),
  }));
  plot('final', {
    title: 'Final density', note: 'Bars are one standard error either way.', series, legend: series,
    x: { title: 'Density at the start' }, y: { title: 'Final density', from: 0 },
  });
}

if (data.length > 1) showOverview();
show(data[0]);
