'use strict';

const measured = data.rows.filter((row) => row.seconds !== null);
const timeRange = highest(measured.map((row) => row.whole_seconds)) / lowest(measured.map((row) => row.whole_seconds));
const percent = (share, digits) => (share === null ? '–' : `${(100 * share).toFixed(digits)}%`);
const [ownWork, waiting, wide] = ['#009e73', '#d5d9e0', 968];
const overheads = { read: '#882255', distribute: '#aa4499', save: '#ddcc77', write: '#e69f00' };
const computing = ['compute', ...new Set(measured.flatMap((row) => Object.keys(row.phases)))]
  .filter((name, index, names) => !(name in overheads) && names.indexOf(name) === index);
const phaseColour = (name) => overheads[name] ??
  ['#332288', '#88ccee', '#44aa99', '#999933', '#cc6677', '#117733', '#777777'][Math.max(computing.indexOf(name), 0) % 7];

function addRow(table, tag, texts) {
  const row = table.insertRow();
  for (const text of texts) row.appendChild(document.createElement(tag)).textContent = text;
  return row;
}

function writeHeading() {
  document.title = element('title').textContent = data.title;
  const commands = new Set(data.studies.map(({ facts }) => facts[0][1]));
  element('subject').textContent = `${data.weak ? 'Weak' : 'Strong'} scaling of ${[...commands].join(', and of ')}`;
  element('banner').textContent = [
    data.rows.some((row) => row.simulated) && 'Simulated runs are the real code under SimGrid SMPI, with the times of a modelled cluster.',
    measured.some((row) => row.oversubscribed) && 'Oversubscribed settings had more threads than CPUs, so they show behaviour and not speed.',
    measured.some((row) => row.contended) && 'Some runs got less CPU time than they were busy for, so something else had their cores. Repeat them on a quiet machine.',
    data.rows.some((row) => row.pending > 0) && 'The study is unfinished.',
  ].filter(Boolean).join(' ');
  const differ = data.rows.some((row) => row.status === 'results differ');
  const verdict = differ ? 'Runs of one problem gave different results.' : `All runs of each problem gave the same result${data.studies.length > 1 ? ' within each study' : ''}.`;
  if (measured.length > 0) element('verdict').textContent = data.compared ? verdict : 'Its results are measurements, so they were not compared.';
  element('verdict').className = differ ? 'bad' : '';
  for (const { setting, failures } of data.rows) {
    for (const failure of failures) element('failures').appendChild(document.createElement('li')).textContent = `Failed: ${setting}. ${failure}`;
  }
  const summed = 'Where no one-core run was made, the baseline is the run\'s own compute time, summed over its threads, and its time outside computing.';
  element('baseline').textContent = [
    'The baseline is absolute: the fastest one-core setting of the same problem and kernel, in the same study.',
    data.weak && 'The problem grows with the cores, so the speed-up is that of the rate of work.',
    measured.some((row) => row.baseline !== 'one core') && summed,
  ].filter(Boolean).join(' ');
}

function writeTables(curves) {
  const fit = data.weak ? [] : ['Karp-Flatt'];
  addRow(element('results'), 'th', ['Setting', 'Whole seconds', 'Speed-up', 'Efficiency', 'Confidence', 'Compute seconds', 'Its speed-up', 'Imbalance', ...fit, '']);
  for (const row of data.rows) {
    const figure = (name, text = short) => {
      const [value, low, high] = ['', '_low', '_high'].map((ending) => row[name + ending]);
      if (value === null) return '–';
      return low < high ? `${text(value)}\n${text(low)} to ${text(high)}` : text(value);
    };
    const texts = [row.setting, figure('whole_seconds'), figure('whole_speedup'), figure('whole_efficiency', (share) => percent(share, 0)),
      row.runs > 1 ? percent(row.confidence, 0) : '–', figure('seconds'), figure('speedup'), percent(row.imbalance, 1)];
    addRow(element('results'), 'td', [...texts, ...fit.map(() => percent(row.whole_karp_flatt, 2)), row.remarks]).className = row.status === 'complete' ? '' : 'bad';
  }
  const fits = curves.filter(({ rows }) => rows[0].whole_amdahl_serial !== null)
    .map(({ name, rows }) => `${short(100 * rows[0].whole_amdahl_serial)}% serial${name && ` for ${name}`}${rows[0].simulated && data.studies.length === 1 ? ', simulated' : ''}`);
  if (fits.length > 0) element('fits').textContent = `Amdahl fit to the whole time: ${fits.join('; ')}.`;
  for (const { name, facts } of data.studies) {
    if (name) element('provenance').appendChild(document.createElement('h3')).textContent = name;
    const table = element('provenance').appendChild(document.createElement('table'));
    for (const fact of facts) addRow(table, 'td', fact);
  }
}

const activities = [['compute', colours[0]], ['communication', colours[1]], ['serial, on rank 0', ownWork], ['idle', waiting]];

function drawShares() {
  // Times that differ by orders of magnitude would leave most bars unreadable.
  const inSeconds = timeRange < 10;
  const common = {
    width: wide,
    labels: measured.map((row) => row.setting + (row.oversubscribed || row.contended ? ' (shared cores)' : '')),
    axis: inSeconds ? 'Seconds' : 'Percent of the time',
  };
  const titled = (title) => (measured.every((row) => row.simulated) ? `${title} (simulated)` : title);
  const whole = (row) => Object.values(row.phases).reduce((sum, seconds) => sum + seconds, 0);
  const phases = ['read', 'distribute', ...computing, 'save', 'write'].filter((name) => measured.some((row) => row.phases[name] > 0));
  stackFigure(element('shares'), {
    ...common, name: 'phases', title: titled('The whole run, by phase'), note: 'Each bar is the median run, and each colour a phase on the clock of rank 0.',
    parts: phases.map((label) => ({ label, colour: phaseColour(label), values: measured.map((row) => (row.phases[label] ?? 0) * (inSeconds ? 1 : 100 / whole(row))) })),
  });
  stackFigure(element('shares'), {
    ...common, name: 'shares', title: titled('The compute time, by activity'), note: 'Each bar is the mean over the ranks, in the median run.',
    parts: ['compute', 'communication', 'serial', 'idle'].map((name, index) =>
      ({ label: activities[index][0], colour: activities[index][1], values: measured.map((row) => row[`${name}_share`] * (inSeconds ? row.seconds : 99.999)) })),
  });
}

function showSetting() {
  const row = measured[element('setting').value];
  element('ranks').replaceChildren();
  stackFigure(element('ranks'), {
    name: `ranks ${row.setting}`, title: marked(`Compute time by rank: ${row.setting}`, [row]), width: wide, axis: 'Seconds', across: 'Rank',
    note: 'Each bar is a rank in the median run. Compute is the mean over its threads.',
    labels: row.times.map((_, rank) => String(rank)),
    parts: activities.map(([label, colour], index) => ({ label, colour, values: row.times.map((parts) => parts[index] / 1e6) })),
  });
  if (!row.timeline) return;
  drawTimeline(element('ranks'), row.timeline, {
    name: `timeline ${row.setting}`, title: marked(`Timeline: ${row.setting}`, [row]), width: wide,
    note: `The first run, with ${row.timeline.threads.length} of its threads; its trace file has them all, for Perfetto. The two blues only tell neighbouring ` +
      'tasks apart. A faded stretch is many short pieces with gaps between them.',
  });
}

const curves = curvesOf(measured);
writeHeading();
writeTables(curves);
element('setting').parentElement.hidden = measured.length === 0;
if (measured.length > 0) {
  drawScaling(curves, timeRange);
  drawShares();
  const largest = measured.findLastIndex((row) => row.cores === highest(measured.map(({ cores }) => cores)));
  measured.forEach((row, index) => element('setting').add(new Option(marked(row.setting, [row]), index, false, index === largest)));
  element('setting').onchange = showSetting;
  // Going back to the page may restore the menu without a change event.
  addEventListener('pageshow', () => setTimeout(showSetting));
  showSetting();
}
