// A table of times as a dot plot on a logarithmic axis. Marks differ in shape as well as in colour.
import { figure, type Row, ratioOf, rounded, type Table } from './rows.js';

const WIDTH = 860;
const LEFT = 220;
const RIGHT = WIDTH - 110;
const TOP = 84;
const ROW = 23;
const GREY = '#59636e';

const MARKS: Record<string, string> = {
  Rockchuck: '<circle r="5.5" fill="#d9480f"/>',
  Lucene: '<rect x="-4.5" y="-4.5" width="9" height="9" fill="#1c6fb8"/>',
  FTS5: '<path d="M0-5.5 5.5 4.5H-5.5Z" fill="#6e7781"/>',
};

const mark = (engine: string, x: number, y: number): string =>
  `<g transform="translate(${x.toFixed(1)} ${y})">${MARKS[engine]}</g>`;

const text = (x: number, y: number, words: string, style = ''): string =>
  `<text x="${x.toFixed(1)}" y="${y}" ${style}>${words}</text>`;

const timesOf = (row: Row): [string, number][] =>
  Object.entries({ ...row.others, Rockchuck: row.value });

export function chart({ title, rows: all }: Table): string {
  const rows = all.filter((row) => timesOf(row).every(([engine]) => engine in MARKS));
  const decades = rows.flatMap(timesOf).map(([, micros]) => Math.log10(micros));
  const low = Math.floor(Math.min(...decades));
  const high = Math.ceil(Math.max(...decades));
  const xOf = (micros: number): number =>
    LEFT + ((RIGHT - LEFT) * (Math.log10(micros) - low)) / (high - low);
  const bottom = TOP + rows.length * ROW;
  const end = 'text-anchor="end"';
  const parts = [
    text(16, 28, title, 'font-size="16" font-weight="600"'),
    text(16, 48, 'Time per query on a logarithmic scale; further left is faster', `fill="${GREY}"`),
    text(WIDTH - 16, TOP - 10, 'Ratio to the better peer', `${end} fill="${GREY}"`),
  ];
  Object.keys(MARKS).forEach((engine, i) => {
    const x = LEFT + 6 + i * 110;
    parts.push(mark(engine, x, TOP - 14), text(x + 11, TOP - 10, engine));
  });
  rows.forEach((row, i) => {
    const y = TOP + i * ROW;
    if (i % 2 === 0)
      parts.push(`<rect x="8" y="${y}" width="${WIDTH - 16}" height="${ROW}" fill="#f3f5f7"/>`);
    parts.push(
      text(16, y + 16, row.work),
      text(WIDTH - 16, y + 16, `${rounded(ratioOf(row) ?? 0)}×`, `${end} font-weight="600"`),
    );
  });
  for (let decade = low; decade <= high; decade++) {
    const x = xOf(10 ** decade);
    parts.push(
      `<path d="M${x.toFixed(1)} ${TOP}V${bottom}" stroke="#d1d9e0"/>`,
      text(x, bottom + 18, figure(10 ** decade, 'µs'), `text-anchor="middle" fill="${GREY}"`),
    );
  }
  rows.forEach((row, i) => {
    parts.push(
      ...timesOf(row).map(([engine, micros]) => mark(engine, xOf(micros), TOP + (i + 0.5) * ROW)),
    );
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 32}" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2328">`,
    `<title>${title}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...parts,
    '</svg>\n',
  ].join('\n');
}
