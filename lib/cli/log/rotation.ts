// Puts the files of a rotated log in the order in which they were written, so that a higher id is
// a later line.

/** app.log.2, app.2.log, app.log-20240603 and app-2024-06-03.1.log. */
const ROTATED =
  /^(?<stem>.*?)(?:[-._](?<date>20\d\d-?\d\d-?\d\d[-_T\d]*))?(?:\.(?<count>\d{1,3}))?(?<extension>\.log)?$/s;
const LOG_NAME = /(?:log|messages|\.out|\.err)$/i;

interface Rotation {
  /** The path of the file that is being written. */
  current: string;
  date?: string;
  count: number;
}

function rotationOf(path: string): Rotation {
  const {
    stem,
    date,
    count,
    extension = '',
  } = ROTATED.exec(path.replace(/\.gz$/i, ''))?.groups ?? {};
  return { current: stem + extension, date, count: Number(count ?? -1) };
}

/** Whether the file is named as a log, rotated or not. */
export function hasLogName(path: string): boolean {
  return /\.log$/i.test(rotationOf(path).current);
}

/** Dates rise, and so do the counts within a day; counts alone fall. The current file is last. */
function byAge(a: Rotation, b: Rotation): number {
  if (a.date === b.date) return a.date ? a.count - b.count : b.count - a.count;
  return b.date === undefined || (a.date !== undefined && a.date < b.date) ? -1 : 1;
}

/** The files of each log take the place of the first of them. All others keep their order. */
export function oldestFirst<File extends { path: string }>(files: File[]): File[] {
  const paths = new Set(files.map(({ path }) => path));
  const groups = new Map<unknown, { file: File; rotation: Rotation }[]>();
  for (const file of files) {
    const rotation = rotationOf(file.path);
    const { current } = rotation;
    // run.1.log and run.2.log are a series of their own, unless there is a run.log.
    const isSeries = !rotation.date && /\.\d+\.log(?:\.gz)?$/.test(file.path);
    const key = paths.has(current) || (LOG_NAME.test(current) && !isSeries) ? current : file;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push({ file, rotation });
  }
  return [...groups.values()].flatMap((group) =>
    group.sort((a, b) => byAge(a.rotation, b.rotation)).map(({ file }) => file),
  );
}
