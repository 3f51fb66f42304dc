'use strict';

// Each figure says by itself what qualifies it.
function marked(text, rows) {
  const qualifiers = [rows.every((row) => row.simulated) && !text.includes('(simulated)') && 'simulated', rows.some((row) => row.oversubscribed) && 'oversubscribed',
    rows.some((row) => row.contended) && 'cores were shared'].filter(Boolean);
  return qualifiers.length > 0 ? `${text} (${qualifiers.join(', ')})` : text;
}

function curvesOf(rows) {
  const names = [...new Set(rows.map((row) => row.curve))];
  return names.map((name, index) => ({
    name: name || (names.length > 1 ? 'defaults' : ''),
    colour: colours[index % colours.length],
    mark: index + Math.floor(index / colours.length),
    rows: rows.filter((row) => row.curve === name).sort((a, b) => a.cores - b.cores),
  }));
}

// `column` is that of results.csv for the compute time. With `whole_` before it, if there is such a
// one, it is the headline. A guide is { label, colour, dash, valueAt }, and may belong to a `curve`.
function drawCurves(curves, { column, factor = 1, guides = [], title, note, ...figure }) {
  const rows = curves.flatMap((curve) => curve.rows);
  const cores = [...new Set(rows.map((row) => row.cores))].sort((a, b) => a - b);
  const hasWhole = `whole_${column}` in rows[0];
  const isDoubtful = (row) => row.oversubscribed || row.contended;
  const pointsOf = (curve, name) => curve.rows.filter((row) => row[name] !== null).map((row) => ({
    x: row.cores, y: factor * row[name], low: factor * row[`${name}_low`], high: factor * row[`${name}_high`],
    hollow: isDoubtful(row), tip: `${row.setting}: ${short(factor * row[name])} ${row.remarks}`,
  }));
  const keyOf = (curve) => `curve ${curve?.name}`;
  const measuredSeries = curves.map((curve) =>
    ({ points: pointsOf(curve, hasWhole ? `whole_${column}` : column), colour: curve.colour, mark: curve.mark, keys: [keyOf(curve)] }));
  if (measuredSeries.every(({ points }) => points.length === 0)) return;
  const computeDash = '5 2';
  const computeSeries = curves.filter(() => hasWhole).map((curve) => ({
    points: pointsOf(curve, column).map(({ x, y }) => ({ x, y })), colour: curve.colour, dash: computeDash, width: 1, keys: [keyOf(curve), 'compute'],
  }));
  const along = Array.from({ length: 33 }, (_, step) => cores[0] * (cores.at(-1) / cores[0]) ** (step / 32));
  const guideSeries = guides.map(({ label, colour, dash, valueAt, curve }) =>
    ({ points: along.map((x) => ({ x, y: valueAt(x) })), colour, dash, width: 1, keys: [label, keyOf(curve)] }));
  const hasBars = measuredSeries.some(({ points }) => points.some(({ low, high }) => low < high));
  lineFigure(element('curves'), {
    ...figure,
    title: marked(title, rows),
    note: [note, hasBars && 'Bars are confidence intervals of the median.', rows.some(isDoubtful) && 'Hollow points did not have their cores to themselves.'].filter(Boolean).join(' '),
    x: { title: 'Cores', base: 2, ticks: cores },
    series: [...guideSeries, ...computeSeries, ...measuredSeries],
    legend: [
      ...curves.map((curve) => ({ label: curve.name || (hasWhole ? 'whole run' : 'measured'), colour: curve.colour, mark: curve.mark, key: keyOf(curve) })),
      ...(hasWhole ? [{ label: 'compute alone', colour: faintInk, dash: computeDash, key: 'compute' }] : []),
      ...new Map(guides.map(({ label, dash }) => [label, { label, colour: faintInk, dash, key: label }])).values()],
  });
}

function drawScaling(curves, timeRange) {
  const ideal = (valueAt) => ({ label: 'ideal', colour: '#888', valueAt });
  const fits = curves.filter(({ rows }) => rows[0].whole_amdahl_serial !== null).map((curve) => {
    const serial = curve.rows[0].whole_amdahl_serial;
    return { label: 'Amdahl fit', colour: curve.colour, dash: '1 3', curve, valueAt: (cores) => 1 / (serial + (1 - serial) / cores) };
  });
  const whole = 'Marked lines are whole runs, with their files read and written.';
  const percents = { title: 'Percent', from: 0 };
  drawCurves(curves, {
    name: 'time', title: 'Time', column: 'seconds', note: whole,
    y: data.weak ? { title: 'Seconds', from: 0 } : { title: 'Seconds', base: timeRange < 200 ? 2 : 10 },
  });
  drawCurves(curves, {
    name: 'speedup', title: data.weak ? 'Scaled speed-up' : 'Speed-up', column: 'speedup', note: `Against one core. ${whole}`,
    y: { title: 'Speed-up', base: 2 }, guides: [ideal((cores) => cores), ...fits],
  });
  drawCurves(curves, {
    name: 'efficiency', title: 'Efficiency', column: 'efficiency', factor: 100, note: `Speed-up over cores. ${whole}`, y: percents, guides: [ideal(() => 100)],
  });
  drawCurves(curves, {
    name: 'imbalance', title: 'Load imbalance', column: 'imbalance', factor: 100, y: percents,
    note: 'How much longer the busiest worker computed than the mean one.',
  });
  drawCurves(curves, {
    name: 'serial', title: 'Karp-Flatt serial fraction', column: 'karp_flatt', factor: 100, y: percents,
    note: 'A level line points to serial work, and a rising one to overhead that grows with the cores.',
  });
}
