'use strict';

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const colours = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000', '#999999'];
const shapes = ['circle', 'rect', 'triangle', 'rectRot'];
const activities = [['Compute', '#0072b2'], ['Communication', '#d55e00'], ['Serial, on rank 0', '#e69f00'], ['Idle', '#d5d9e0']];
const printPixelRatio = 3;
const short = (number) => String(Number(number.toPrecision(3)));

// Each figure says by itself what qualifies it, since it may be copied out of the page.
function qualifiers(rows) {
  return [data.simulated && 'simulated', rows.some((row) => row.oversubscribed) && 'oversubscribed'].filter(Boolean);
}

function addSaveButton(caption, canvas, name) {
  const button = caption.appendChild(document.createElement('button'));
  button.textContent = 'Save PNG';
  button.onclick = () => Object.assign(document.createElement('a'), { href: canvas.toDataURL(), download: `${name}.png` }).click();
}

const paperAndBars = {
  id: 'paperAndBars',
  beforeDraw({ ctx, width, height }) {
    ctx.save();
    ctx.fillStyle = '#fff';
    ctx.fillRect(0, 0, width, height);
    ctx.restore();
  },
  beforeDatasetsDraw(chart) {
    const { ctx, scales } = chart;
    chart.data.datasets.forEach((dataset, index) => {
      if (!chart.isDatasetVisible(index)) return;
      for (const point of dataset.data.filter((one) => one?.low < one?.high)) {
        const x = scales.x.getPixelForValue(point.x);
        const ends = [point.low, point.high].map((value) => scales.y.getPixelForValue(value));
        ctx.save();
        ctx.fillStyle = dataset.borderColor;
        ctx.fillRect(x - 0.5, ends[1], 1, ends[0] - ends[1]);
        for (const y of ends) ctx.fillRect(x - 4, y - 0.5, 8, 1);
        ctx.restore();
      }
    });
  },
};

function addFigure(parent, { name, title, caption, height, type, chartData, options }) {
  const figure = parent.appendChild(document.createElement('figure'));
  const frame = figure.appendChild(document.createElement('div'));
  frame.className = 'chart';
  frame.style.height = `${height}px`;
  const canvas = Object.assign(frame.appendChild(document.createElement('canvas')), { id: `${name}-chart` });
  const text = Object.assign(figure.appendChild(document.createElement('figcaption')), { textContent: caption });
  addSaveButton(text, canvas, name);
  const legend = {
    position: 'bottom',
    labels: { usePointStyle: type === 'scatter', boxWidth: type === 'scatter' ? 8 : 12, boxHeight: type === 'scatter' ? 8 : 12, filter: (item) => item.text },
  };
  return new Chart(canvas, {
    type,
    data: chartData,
    plugins: [paperAndBars],
    options: {
      animation: false,
      maintainAspectRatio: false,
      devicePixelRatio: printPixelRatio,
      color: '#1c2026',
      ...options,
      plugins: { legend, title: { display: true, text: title }, ...options.plugins },
    },
  });
}

const axisTitle = (text) => ({ display: true, text });

function logarithmicAxis(title, ticks, margin) {
  return {
    type: 'logarithmic',
    title: axisTitle(title),
    min: ticks[0] / margin,
    max: ticks.at(-1) * margin,
    afterBuildTicks: (axis) => { axis.ticks = ticks.map((value) => ({ value })); },
    ticks: { callback: (value) => (value >= 1000 ? String(value) : short(value)) },
  };
}

// Powers of a base that cover the values in at most nine steps.
function powersAround(values, base) {
  const [low, high] = [Math.floor, Math.ceil].map((round, end) =>
    round(Math.log((end ? Math.max : Math.min)(...values)) / Math.log(base) + (end ? -1e-9 : 1e-9)));
  const step = Math.max(1, Math.ceil((high - low) / 9));
  return Array.from({ length: Math.max(2, Math.ceil((high - low) / step) + 1) }, (_, index) => base ** (low + index * step));
}

// `measure` gives a row's [value, low, high]. Guides are [label, colour, function of the cores].
function drawCurves(parent, curves, { name, title, axis, caption, measure, guides = [], logarithmic }) {
  const rows = curves.flatMap((curve) => curve.rows);
  const cores = [...new Set(rows.map((row) => row.cores))].sort((a, b) => a - b);
  const datasets = curves.map((curve, index) => {
    const shown = curve.rows.filter((row) => measure(row)[0] !== null);
    return {
      label: curve.name || (data.simulated ? 'simulated' : 'measured'),
      data: shown.map((row) => (([y, low, high]) => ({ x: row.cores, y, low, high, row }))(measure(row))),
      borderColor: curve.colour,
      backgroundColor: curve.colour,
      pointBackgroundColor: shown.map((row) => (row.oversubscribed ? '#fff' : curve.colour)),
      pointStyle: shapes[(index + Math.floor(index / colours.length)) % shapes.length],
      pointRadius: 4,
      borderWidth: 1.5,
      showLine: true,
      segment: { borderDash: ({ p1DataIndex }) => (shown[p1DataIndex].oversubscribed ? [3, 3] : undefined) },
    };
  });
  const values = datasets.flatMap((set) => set.data.flatMap(({ y, low, high }) => [y, low ?? y, high ?? y]));
  if (values.length === 0) return;
  for (const [label, borderColor, valueAt] of guides) {
    const line = Array.from({ length: 33 }, (_, step) => cores.at(-1) ** (step / 32)).map((x) => ({ x, y: valueAt(x) }));
    values.push(...line.map(({ y }) => y));
    const borderDash = label === 'ideal' ? [6, 4] : [1, 3];
    datasets.push({ label, data: line, borderColor, borderDash, borderWidth: 1.2, pointStyle: 'line', pointRadius: 0, pointHitRadius: 0, showLine: true });
  }
  const notes = qualifiers(rows).map((note) => (note === 'oversubscribed' ? 'hollow points are oversubscribed' : note));
  const linearAxis = { title: axisTitle(axis), suggestedMin: Math.min(0, ...values), suggestedMax: Math.max(...values) };
  addFigure(parent, {
    name,
    title: notes.length > 0 ? `${title} (${notes.join('; ')})` : title,
    caption,
    height: 320 + 18 * Math.floor(curves.length * Math.max(...curves.map((curve) => curve.name.length + 8)) / 70),
    type: 'scatter',
    chartData: { datasets },
    options: {
      scales: {
        x: logarithmicAxis('Cores', cores, 1.12),
        y: logarithmic ? logarithmicAxis(axis, powersAround(values.filter((value) => value > 0), logarithmic), 1.1) : linearAxis,
      },
      plugins: { tooltip: { callbacks: { label: ({ raw }) => `${raw.row?.setting}: ${short(raw.y)} ${raw.row?.remarks}` } } },
    },
  });
}

// `amounts` has a list for each label, in the order of the activities.
function drawActivities(parent, { name, title, caption, labels, amounts, axis, across, height }) {
  const along = { stacked: true, title: axisTitle(axis) };
  const between = { stacked: true, grid: { display: false }, ...(across ? { title: axisTitle(across), ticks: { maxTicksLimit: 16, maxRotation: 0 } } : { ticks: { autoSkip: false } }) };
  const fill = labels.length > 48 && across ? 1 : 0.88;
  return addFigure(parent, {
    name,
    title,
    caption,
    height,
    type: 'bar',
    chartData: {
      labels,
      datasets: activities.map(([label, backgroundColor], index) =>
        ({ label, backgroundColor, barPercentage: fill, categoryPercentage: fill, data: amounts.map((parts) => parts[index]) })),
    },
    options: { indexAxis: across ? 'x' : 'y', scales: across ? { x: between, y: along } : { x: along, y: between } },
  });
}
