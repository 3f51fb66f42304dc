'use strict';

const element = (id) => document.getElementById(id);
const measured = data.rows.filter((row) => row.seconds !== null);
const timeRange = Math.max(...measured.map((row) => row.seconds)) / Math.min(...measured.map((row) => row.seconds));
const percent = (share, digits) => (share === null ? '–' : `${(100 * share).toFixed(digits)}%`);
const scaled = (value, factor) => (value === null ? null : value * factor);
const marked = (text, rows) => (qualifiers(rows).length > 0 ? `${text} (${qualifiers(rows).join(', ')})` : text);

function addRow(table, tag, texts) {
  const row = element(table).insertRow();
  for (const text of texts) row.appendChild(document.createElement(tag)).textContent = text;
  return row;
}

function curvesOf(rows) {
  const names = [...new Set(rows.map((row) => row.curve))];
  return names.map((name, index) => ({
    name: name || (names.length > 1 ? 'defaults' : ''),
    colour: colours[index % colours.length],
    rows: rows.filter((row) => row.curve === name).sort((a, b) => a.cores - b.cores),
  }));
}

function writeHeading() {
  document.title = element('title').textContent = data.title;
  element('subject').textContent = `${data.weak ? 'Weak' : 'Strong'} scaling of ${data.provenance[0][1]}`;
  element('banner').textContent = [
    data.simulated && 'Simulated: the real code ran under SimGrid SMPI, and all times are those of a modelled cluster.',
    measured.some((row) => row.oversubscribed) && 'Oversubscribed settings had more threads than CPUs, so they show behaviour and not speed.',
    data.rows.some((row) => row.pending > 0) && 'The study is unfinished.',
  ].filter(Boolean).join(' ');
  const differ = data.rows.some((row) => row.status === 'results differ');
  const verdict = differ ? 'Runs of one problem gave different results.' : 'All runs of each problem gave the same result.';
  if (measured.length > 0) element('verdict').textContent = data.compared ? verdict : 'Its results are measurements, so they were not compared.';
  element('verdict').className = differ ? 'bad' : '';
  for (const { setting, failures } of data.rows) {
    for (const failure of failures) element('failures').appendChild(document.createElement('li')).textContent = `Failed: ${setting}. ${failure}`;
  }
  const summed = 'Where no one-core run was made, the baseline is the run\'s own compute time, summed over its threads.';
  element('baseline').textContent = [
    'The baseline is absolute: the fastest one-core setting of the same problem and kernel.',
    data.weak && 'The problem grows with the cores, so the speed-up is that of the rate of work.',
    measured.some((row) => row.baseline !== 'one core') && summed,
  ].filter(Boolean).join(' ');
}

function writeTables(curves) {
  const fit = data.weak ? [] : ['Karp-Flatt'];
  addRow('results', 'th', ['Setting', 'Seconds', 'Interval', 'Baseline', 'Speed-up', 'Efficiency', 'Imbalance', ...fit, '']);
  for (const row of data.rows) {
    const interval = row.runs > 1 ? `${short(row.seconds_low)}–${short(row.seconds_high)} (${percent(row.confidence, 0)})` : '–';
    const [seconds, baseline, speedup] = [row.seconds, row.baseline_seconds, row.speedup].map((value) => (value === null ? '–' : short(value)));
    const texts = [row.setting, seconds, interval, baseline, speedup, percent(row.efficiency, 0), percent(row.imbalance, 1)];
    addRow('results', 'td', [...texts, ...fit.map(() => percent(row.karp_flatt, 2)), row.remarks]).className = row.status === 'complete' ? '' : 'bad';
  }
  const fits = curves.filter(({ rows }) => rows[0].amdahl_serial !== null)
    .map(({ name, rows }) => `${short(100 * rows[0].amdahl_serial)}% serial${name && ` for ${name}`}`);
  if (fits.length > 0) element('fits').textContent = `Amdahl fit${data.simulated ? ', simulated' : ''}: ${fits.join('; ')}.`;
  for (const fact of data.provenance) addRow('provenance', 'td', fact);
}

function drawScaling(curves) {
  const draw = (figure) => drawCurves(element('curves'), curves, figure);
  const speedups = (row) => [row.speedup, row.speedup_low, row.speedup_high];
  const fitted = curves.filter(({ rows }) => rows[0].amdahl_serial !== null);
  const fits = fitted.map(({ colour, rows: [{ amdahl_serial: serial }] }, index) =>
    [index === 0 ? 'Amdahl fit' : '', colour, (cores) => 1 / (serial + (1 - serial) / cores)]);
  draw({
    name: 'time', title: 'Time', axis: 'Seconds', logarithmic: data.weak ? 0 : (timeRange < 200 ? 2 : 10),
    caption: 'Median compute time, with its confidence interval.',
    measure: (row) => [row.seconds, row.seconds_low, row.seconds_high],
  });
  draw({
    name: 'speedup', title: data.weak ? 'Scaled speed-up' : 'Speed-up', axis: 'Speed-up', logarithmic: 2,
    caption: 'Against the baseline in the table.', measure: speedups, guides: [['ideal', '#666', (cores) => cores], ...fits],
  });
  draw({
    name: 'efficiency', title: 'Efficiency', axis: 'Percent', caption: 'Speed-up over cores.',
    measure: (row) => speedups(row).map((value) => scaled(value, 100 / row.cores)), guides: [['ideal', '#666', () => 100]],
  });
  draw({
    name: 'imbalance', title: 'Load imbalance', axis: 'Percent', caption: 'How much longer the busiest worker computed than the mean one.',
    measure: (row) => [scaled(row.imbalance, 100)],
  });
  draw({
    name: 'serial', title: 'Karp-Flatt serial fraction', axis: 'Percent',
    caption: 'A level line points to serial work, and a rising one to overhead that grows with the cores.',
    measure: (row) => [scaled(row.karp_flatt, 100)],
  });
}

function drawShares() {
  // Times that differ by orders of magnitude would leave most bars unreadable.
  const inSeconds = timeRange < 10;
  drawActivities(element('shares'), {
    name: 'shares',
    title: marked('Time by setting', measured.filter((row) => !row.oversubscribed)),
    caption: 'The mean over the ranks, in the median run.',
    labels: measured.map((row) => row.setting + (row.oversubscribed ? ' (oversubscribed)' : '')),
    amounts: measured.map((row) =>
      [row.compute_share, row.communication_share, row.serial_share, row.idle_share].map((share) => share * (inSeconds ? row.seconds : 99.999))),
    axis: inSeconds ? 'Seconds' : 'Percent of the time',
    height: 130 + 22 * measured.length,
  });
}

let rankChart;
function showSetting() {
  const row = measured[element('setting').value];
  rankChart?.destroy();
  element('ranks').replaceChildren();
  rankChart = window.Chart && drawActivities(element('ranks'), {
    name: 'ranks',
    title: marked(`Time by rank: ${row.setting}`, [row]),
    caption: 'In the median run. Compute is the mean over a rank\'s threads.',
    labels: row.times.map((_, rank) => rank),
    amounts: row.times.map((parts) => parts.map((microseconds) => microseconds / 1e6)),
    axis: 'Seconds',
    across: 'Rank',
    height: 300,
  });
  element('timeline-figure').hidden = !row.timeline?.some(({ tasks }) => tasks.length > 0);
  if (element('timeline-figure').hidden) return;
  drawTimeline(element('timeline'), row.timeline, marked(`Tasks and splits: ${row.setting}`, [row]));
  element('timeline-caption').textContent =
    `The first run, on ${row.timeline.length} of its ${row.cores} threads. Blue is a task, or paler for short ones with gaps between them; ` +
    'orange is a split. The run\'s trace file has all threads, for Perfetto.';
  addSaveButton(element('timeline-caption'), element('timeline'), 'timeline');
}

const curves = curvesOf(measured);
writeHeading();
writeTables(curves);
if (measured.length > 0) {
  if (window.Chart) {
    drawScaling(curves);
    drawShares();
  }
  const largest = measured.findLastIndex((row) => row.cores === Math.max(...measured.map(({ cores }) => cores)));
  measured.forEach((row, index) => element('setting').add(new Option(marked(row.setting, [row]), index, false, index === largest)));
  element('setting').onchange = showSetting;
  showSetting();
} else {
  element('timeline-figure').hidden = element('setting').parentElement.hidden = true;
}
