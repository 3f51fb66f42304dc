'use strict';

// Spans are [start, end, active, count], in microseconds since the run began.
function drawTimeline(parent, { threads, phases, messages, waits }, about) {
  const hasTeams = threads.some(({ thread }) => thread > 0);
  const rows = [
    ['rank 0: phases', Object.entries(phases).map(([name, spans]) => [spans, [phaseColour(name)]])],
    ['rank 0: main thread', [[waits, [waiting]], [messages, [colours[1]]]]],
    ...threads.map(({ rank, thread, ...spans }) =>
      [hasTeams ? `rank ${rank}, thread ${thread}` : `rank ${rank}`, [[spans.tasks, [colours[0], colours[5]]]], spans.splits]),
  ];
  const ends = rows.flatMap(([, lanes]) => lanes.flatMap(([spans]) => spans.map(([, end]) => end / 1e6)));
  const rowHeight = Math.min(24, Math.max(12, 380 / rows.length));
  return new Figure(parent, about, (figure) => {
    const plot = figure.axes({ title: 'Seconds', ...scaleOf(ends, { from: 0 }) }, bands(rows.map(([label]) => label), true), rowHeight * rows.length);
    const box = (row, start, end, attributes) => figure.add('rect', {
      x: plot.xOf(start / 1e6), width: Math.max(plot.xOf(end / 1e6) - plot.xOf(start / 1e6), 0.4), y: plot.yOf(row) + 1, height: rowHeight - 2, ...attributes,
    });
    // What is left of this once the waits and messages are drawn is rank 0's own work.
    box(1, 0, 1e6 * highest(ends), { fill: ownWork });
    rows.forEach(([, lanes, splits = []], row) => {
      for (const [spans, shades] of lanes) {
        spans.forEach(([start, end, active], index) =>
          box(row, start, end, { fill: shades[index % shades.length], opacity: Math.max(0.1, Math.min(1, (active + 1) / (end - start + 1))) }));
      }
      for (const [start] of splits) box(row, start, start, { fill: '#000', width: 1, height: rowHeight / 2, class: 'split' });
    });
    figure.legend([...Object.keys(phases).map((name) => ({ label: name, colour: phaseColour(name) })),
      { label: 'rank 0 works', colour: ownWork }, { label: 'sends or receives', colour: colours[1] }, { label: 'waits', colour: waiting },
      { label: 'task', colour: colours[0] }, { label: 'the next task', colour: colours[5] }, { label: 'split', colour: '#000' }]);
  });
}
