'use strict';

// Figures as SVG. Each holds its own title, legend and note, since it may be saved out of its page.

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const colours = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000', '#999999'];
const ink = '#1c2026';
const faintInk = '#556';
const element = (id) => document.getElementById(id);
const short = (number) => String(Number(number.toPrecision(3)));
const tickText = (value) => value.toLocaleString('en', { maximumSignificantDigits: 7 });
const lowest = (values) => values.reduce((one, other) => Math.min(one, other), Infinity);
const highest = (values) => values.reduce((one, other) => Math.max(one, other), -Infinity);
const fileWords = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}.]+/gu, '-').replace(/^-|-$/g, '');

function shape(parent, tag, attributes = {}, text = '') {
  const child = parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', tag));
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) child.setAttribute(name, typeof value === 'number' ? Number(value.toFixed(2)) : value);
  }
  child.textContent = text;
  return child;
}

const ruler = document.createElement('canvas').getContext('2d');
const textWidth = (text, font = '11px') => Object.assign(ruler, { font: `${font} sans-serif` }).measureText(text).width;

function wrapped(text, width, font) {
  return text.split(' ').filter(Boolean).reduce((lines, word) => {
    const fits = lines.length > 0 && textWidth(`${lines.at(-1)} ${word}`, font) <= width;
    return fits ? [...lines.slice(0, -1), `${lines.at(-1)} ${word}`] : [...lines, word];
  }, []);
}

function linearScale(values, { from, whole }) {
  const [low, top] = [Math.min(lowest(values), from ?? Infinity), highest(values)];
  const high = top > low ? top : low + (Math.abs(low) || 1);
  const decade = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = Math.max([1, 2, 5, 10].map((factor) => factor * decade).find((size) => (high - low) / size <= 7), whole ? 1 : 0);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
  return { ticks, share: (value) => (value / step - first) / (last - first) };
}

function logarithmicScale(values, { base, ticks: given }) {
  const powers = values.filter((value) => value > 0).map((value) => Math.log(value) / Math.log(base));
  const [first, last] = [Math.floor(lowest(powers) + 1e-9), Math.ceil(highest(powers) - 1e-9)];
  const step = Math.max(1, Math.ceil((last - first) / 9));
  const ticks = given ?? Array.from({ length: Math.max(2, Math.ceil((last - first) / step) + 1) }, (_, index) => base ** (first + index * step));
  const [low, high] = [Math.log(ticks[0]), Math.log(ticks.at(-1))];
  const margin = 0.04 * (high - low) || 1;
  return { ticks, share: (value) => Math.max((Math.log(value) - low + margin) / (high - low + 2 * margin), 0) };
}

// An axis is { title, base } if logarithmic, and may have its `ticks`. A linear one may start `from`
// a value, and keep to `whole` numbers.
const scaleOf = (values, axis) => (axis.base ? logarithmicScale : linearScale)(values.length > 0 ? values : [1], axis);

function markPath(kind, x, y) {
  return [`M${x - 3.5} ${y}a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0`, `M${x - 3} ${y - 3}h6v6h-6z`,
    `M${x} ${y - 4}l4 7h-8z`, `M${x} ${y - 4.5}l4.5 4.5l-4.5 4.5l-4.5-4.5z`][kind % 4];
}

function download(name, href) {
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

class Figure {
  // `draw(figure)` adds all but the title and the note, and is called again when a key is toggled.
  constructor(parent, { name, title, note = '', width = 480 }, draw) {
    Object.assign(this, { name, title, note, width, draw, hidden: new Set() });
    this.frame = Object.assign(parent.appendChild(document.createElement('figure')), { className: 'chart' });
    this.svg = shape(this.frame, 'svg', { id: `${name}-chart`, 'font-family': 'sans-serif', 'font-size': 11, fill: ink, role: 'img' });
    const caption = this.frame.appendChild(document.createElement('figcaption'));
    for (const format of ['SVG', 'PNG']) {
      Object.assign(caption.appendChild(document.createElement('button')), { textContent: `Save ${format}`, onclick: () => this[`save${format}`]() });
    }
    this.redraw();
  }

  add(tag, attributes, text) { return shape(this.svg, tag, attributes, text); }

  redraw() {
    this.svg.replaceChildren();
    this.add('rect', { width: '100%', height: '100%', fill: '#fff' });
    this.y = 2;
    for (const line of wrapped(this.title, this.width - 16, 'bold 12px')) {
      this.add('text', { x: this.width / 2, y: this.y += 15, 'text-anchor': 'middle', 'font-size': 12, 'font-weight': 'bold', class: 'title' }, line);
    }
    this.y += 12;
    this.draw(this);
    for (const line of wrapped(this.note, this.width - 16, '10px')) this.add('text', { x: 8, y: this.y += 13, 'font-size': 10, fill: faintInk }, line);
    this.height = Math.ceil(this.y + 8);
    this.svg.setAttribute('viewBox', `0 0 ${this.width} ${this.height}`);
  }

  // Takes `height` for the plot, and returns functions from values to places. An axis is a scale
  // with its `title`, or else has `labels` for bands.
  axes(x, y, height) {
    const labelsOf = (axis) => axis.labels ?? axis.ticks.map(tickText);
    const left = Math.min(highest(labelsOf(y).map((label) => textWidth(label))) + (y.title ? 30 : 14), this.width / 2);
    const [right, top, bottom] = [this.width - 20, this.y, this.y + height];
    const [xOf, yOf] = [(value) => left + x.share(value) * (right - left), (value) => bottom - y.share(value) * height];
    let taken = -Infinity;
    labelsOf(x).forEach((label, index) => {
      const at = xOf(x.ticks[index]);
      if (at - textWidth(label) / 2 < taken) return;
      taken = at + textWidth(label) / 2 + 8;
      if (!x.labels) this.add('path', { d: `M${at} ${top}V${bottom}`, stroke: '#e4e7ec' });
      this.add('text', { x: at, y: bottom + 14, 'text-anchor': 'middle' }, label);
    });
    labelsOf(y).forEach((label, index) => {
      const at = yOf(y.ticks[index]);
      if (!y.labels) this.add('path', { d: `M${left} ${at}H${right}`, stroke: '#e4e7ec' });
      this.add('text', { x: left - 6, y: at + 4, 'text-anchor': 'end', textLength: textWidth(label) > left - 8 ? left - 8 : undefined, lengthAdjust: 'spacingAndGlyphs' }, label);
    });
    this.add('path', { d: `M${left} ${top}V${bottom}H${right}`, stroke: faintInk, fill: 'none' });
    this.add('text', { x: (left + right) / 2, y: bottom + 30, 'text-anchor': 'middle', 'font-size': 12 }, x.title);
    this.add('text', { transform: `translate(14 ${(top + bottom) / 2}) rotate(-90)`, 'text-anchor': 'middle', 'font-size': 12 }, y.title ?? '');
    this.y = bottom + 36;
    return { xOf, yOf, left, right, top, bottom };
  }

  // An entry is { label, colour }, as a box unless it `isLine`. A click on one with a `key` toggles
  // that key in `hidden`.
  legend(entries) {
    let x = Infinity;
    for (const { label, colour, isLine, dash, mark, key } of entries) {
      const room = 40 + textWidth(label);
      if (x + room > this.width + 4) [x, this.y] = [8, this.y + 16];
      const isHidden = this.hidden.has(key);
      const entry = this.add('g', { class: isHidden ? 'key hidden' : 'key', opacity: isHidden ? 0.35 : undefined, cursor: key && 'pointer' });
      const middle = this.y - 4;
      shape(entry, 'path', isLine ? { d: `M${x} ${middle}h22`, stroke: colour, 'stroke-width': 1.5, 'stroke-dasharray': dash } : { d: `M${x + 10} ${middle - 6}h12v12h-12z`, fill: colour });
      if (mark !== undefined) shape(entry, 'path', { d: markPath(mark, x + 11, middle), fill: colour });
      shape(entry, 'text', { x: x + 27, y: this.y }, label);
      if (key) entry.onclick = () => { this.hidden[isHidden ? 'delete' : 'add'](key); this.redraw(); };
      x += room;
    }
    this.y += 4;
  }

  // Without the legend's entries for what is hidden.
  markup() {
    const copy = this.svg.cloneNode(true);
    for (const entry of copy.querySelectorAll('.hidden')) entry.remove();
    copy.setAttribute('width', this.width);
    copy.setAttribute('height', this.height);
    return new XMLSerializer().serializeToString(copy);
  }

  get fileName() { return `${fileWords(document.title).slice(0, 60)}-${fileWords(this.name)}`; }
  get address() { return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(this.markup())}`; }

  saveSVG() { download(`${this.fileName}.svg`, this.address); }

  saveSharp(picture) {
    const zoom = 3;
    const canvas = Object.assign(document.createElement('canvas'), { width: zoom * this.width, height: zoom * this.height });
    canvas.getContext('2d').drawImage(picture, 0, 0, canvas.width, canvas.height);
    download(`${this.fileName}.png`, canvas.toDataURL());
  }

  savePNG() { Object.assign(new Image(), { onload: ({ target }) => this.saveSharp(target), src: this.address }); }
}

// A series is { points, colour }, and may have a `dash`, a `mark` and the `keys` that hide it. A point
// is { x, y }, and may have `low` and `high`, a `tip`, and be `hollow` or `bare` of its mark.
// `decorate(figure, plot)` draws beneath the lines.
function lineFigure(parent, { x, y, series, legend = [], height = 230, decorate, ...about }) {
  const hasBar = ({ low, high }) => low < high;
  return new Figure(parent, about, (figure) => {
    const shown = series.filter(({ keys = [] }) => !keys.some((key) => figure.hidden.has(key)));
    const points = shown.flatMap((one) => one.points);
    const plot = figure.axes({ ...x, ...scaleOf(points.map((point) => point.x), x) },
      { ...y, ...scaleOf(points.flatMap((point) => (hasBar(point) ? [point.y, point.low, point.high] : [point.y])), y) }, height);
    decorate?.(figure, plot);
    // Error bars stand a little apart, so that none covers another. The points stay where they are,
    // or a curve could seem to beat the ideal.
    const barred = shown.filter((one) => one.points.some(hasBar));
    for (const one of shown) {
      const shift = barred.includes(one) ? (barred.indexOf(one) - (barred.length - 1) / 2) * Math.min(5, 20 / barred.length) : 0;
      const places = one.points.map((point) => [plot.xOf(point.x), plot.yOf(point.y)].map((value) => Number(value.toFixed(1))));
      const group = figure.add('g', { class: 'series', stroke: one.colour, fill: one.colour });
      shape(group, 'polyline', { points: places.join(' '), fill: 'none', 'stroke-width': one.width ?? 1.5, 'stroke-dasharray': one.dash });
      one.points.forEach((point, index) => {
        const [across, down] = places[index];
        if (hasBar(point)) shape(group, 'path', { d: `M${across + shift - 2} ${plot.yOf(point.low)}h4m-2 0V${plot.yOf(point.high)}m-2 0h4`, fill: 'none', class: 'bar' });
        if (one.mark === undefined || point.bare) return;
        shape(shape(group, 'path', { d: markPath(one.mark, across, down), fill: point.hollow ? '#fff' : undefined }), 'title', {}, point.tip ?? `${short(point.x)}, ${short(point.y)}`);
      });
    }
    figure.legend(legend.map((entry) => ({ isLine: true, ...entry })));
  });
}

const bands = (labels, isDownward) =>
  ({ labels, ticks: labels.map((_, index) => index + 0.5), share: (at) => (isDownward ? 1 - at / labels.length : at / labels.length) });

// A part is { label, colour, values }, with a value for each of `labels`. The bars stand upright if
// there is a title for the axis that they go `across`.
function stackFigure(parent, { labels, parts, axis, across, ...about }) {
  return new Figure(parent, about, (figure) => {
    const shown = parts.filter(({ label }) => !figure.hidden.has(label));
    const along = { title: axis, ...scaleOf(labels.map((_, bar) => shown.reduce((sum, { values }) => sum + values[bar], 0)), { from: 0 }) };
    const { xOf, yOf } = across ? figure.axes({ title: across, ...bands(labels) }, along, 200) : figure.axes(along, bands(labels, true), 22 * labels.length);
    const gap = labels.length > 48 && across ? 0 : 0.1;
    const filled = labels.map(() => 0);
    for (const { label, colour, values } of shown) {
      const boxes = values.map((value, bar) => {
        const [sides, ends] = [[bar + gap, bar + 1 - gap], [filled[bar], filled[bar] += value]];
        const [xs, ys] = [(across ? sides : ends).map(xOf), (across ? ends : sides).map(yOf)].map((pair) => pair.map((at) => at.toFixed(2)));
        return `M${xs[0]} ${ys[0]}H${xs[1]}V${ys[1]}H${xs[0]}z`;
      });
      shape(figure.add('path', { d: boxes.join(''), fill: colour }), 'title', {}, label);
    }
    figure.legend(parts.map(({ label, colour }) => ({ label, colour, key: label })));
  });
}
