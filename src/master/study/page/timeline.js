'use strict';

// A row for each thread. Spans are [start, end, active, count], in microseconds.
function drawTimeline(canvas, threads, title) {
  const [width, left, right, top, bottom] = [968, 110, 16, 28, 40];
  const rowHeight = Math.min(26, Math.max(12, 380 / threads.length));
  const height = top + bottom + rowHeight * threads.length;
  Object.assign(canvas, { width: width * printPixelRatio, height: height * printPixelRatio });
  const context = canvas.getContext('2d');
  context.scale(printPixelRatio, printPixelRatio);
  const box = (colour, ...rectangle) => Object.assign(context, { fillStyle: colour }).fillRect(...rectangle);
  const write = (text, x, y, textAlign, font = '11px sans-serif') =>
    Object.assign(context, { fillStyle: '#1c2026', textBaseline: 'middle', textAlign, font }).fillText(text, x, y, width);
  box('#fff', 0, 0, width, height);
  write(title, width / 2, 12, 'center', 'bold 12px sans-serif');

  const spans = threads.flatMap((thread) => thread.tasks);
  const first = Math.min(...spans.map(([start]) => start));
  const length = Math.max(1, ...spans.map(([, end]) => end - first));
  const xOf = (time) => left + (time - first) / length * (width - left - right);
  const hasTeams = threads.some(({ thread }) => thread > 0);
  threads.forEach(({ rank, thread, tasks, splits }, row) => {
    const y = top + row * rowHeight;
    write(hasTeams ? `rank ${rank}, thread ${thread}` : `rank ${rank}`, left - 6, y + rowHeight / 2, 'right');
    box('#eef0f3', left, y + 1, width - left - right, rowHeight - 2);
    tasks.forEach(([start, end, active], index) => {
      context.globalAlpha = Math.max(0.15, Math.min(1, (active + 1) / (end - start + 1)));
      box(index % 2 ? '#2f8fc7' : '#0072b2', xOf(start), y + 1, Math.max(xOf(end) - xOf(start), 0.4), rowHeight - 2);
    });
    context.globalAlpha = 1;
    for (const [start] of splits) box('#f0a000', xOf(start) - 0.75, y + 1, 1.5, rowHeight / 2);
  });

  const decade = 10 ** Math.floor(Math.log10(length / 5));
  const step = [1, 2, 5, 10].map((factor) => factor * decade).find((size) => length / size <= 10);
  for (let time = 0; time <= length; time += step) {
    box('#556', xOf(first + time), height - bottom, 1, 4);
    write(short(time / 1e6), xOf(first + time), height - bottom + 12, 'center');
  }
  write('Seconds since the first task', (left + width) / 2, height - 10, 'center', '12px sans-serif');
}
