// Lucene, in one Java process (java/) that stays up for the whole run so that its code stays compiled.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { benchDir, cached, exec, filesUnder, scratch } from '../cache.js';
import { type Corpus, type Labelled, peerTexts, peerToken } from '../corpus/corpus.js';
import { writeLines } from '../corpus/texts.js';
import { BULK_BATCH, type Engine } from './engine.js';

export const LUCENE_VERSION = '10.3.2';
/** conda-forge's OpenSearch carries Lucene's jars. */
const CONDA_PACKAGES = ['opensearch=3.5.0', 'openjdk=25'];
const JIT_SECONDS = 1;

type Ask = <Reply>(...command: (string | number | boolean)[]) => Promise<Reply>;

async function startJava(): Promise<Ask> {
  const prefix = await cached('jvm', (dir) => {
    exec('micromamba', [
      'create',
      '--yes',
      '--prefix',
      dir,
      '--channel',
      'conda-forge',
      ...CONDA_PACKAGES,
    ]);
  });
  const classes = scratch();
  const classPath = `${prefix}/libexec/opensearch/lib/lucene-core-${LUCENE_VERSION}.jar:${classes}`;
  exec(join(prefix, 'bin/javac'), [
    '-cp',
    classPath,
    '-d',
    classes,
    ...filesUnder(join(benchDir, 'java')),
  ]);
  const flags = [
    '--add-modules=jdk.incubator.vector',
    '--enable-native-access=ALL-UNNAMED',
    '-XX:+UseParallelGC',
    '-Xms2g',
    '-Xmx6g',
  ];
  // Java ends when its input does, so it never outlives this process.
  const java = spawn(join(prefix, 'bin/java'), [...flags, '-cp', classPath, 'Main']);
  let complaints = '';
  java.stderr.on('data', (text) => {
    complaints += text;
  });
  const replies = createInterface({ input: java.stdout })[Symbol.asyncIterator]();
  return async (...command) => {
    java.stdin.write(`${command.join('\t')}\n`);
    const reply = await replies.next();
    if (reply.done) throw new Error(`Lucene stopped during "${command[0]}":\n${complaints}`);
    return JSON.parse(reply.value);
  };
}

let started: Promise<Ask> | undefined;
export const ask: Ask = async (...command) => {
  started ??= startJava();
  return (await started)(...command);
};

export async function fileOf<T>(
  items: readonly T[],
  line: (item: T, at: number) => string,
): Promise<string> {
  const path = join(scratch(), 'lines');
  await writeLines(path, items, line);
  return path;
}

function documentLine(entry: Labelled): string {
  const indexed = peerTexts(entry).join('\t');
  const stored = Object.values(entry.fields).join('\t');
  return [entry.labels[0], indexed, ...(stored === indexed ? [] : [stored])].join('\0');
}

let inMemory: Corpus | undefined;

async function read(corpus: Corpus): Promise<void> {
  if (inMemory === corpus) return;
  await ask('read', await fileOf(corpus.entries, documentLine));
  if (!inMemory) {
    for (const store of [true, false])
      await ask('load', scratch(), store, 'BEST_SPEED', BULK_BATCH, JIT_SECONDS);
  }
  inMemory = corpus;
}

function luceneWith(name: string, compression: string): Engine {
  return {
    name,

    async load(dir, corpus, { store, batch, seconds = Infinity }) {
      await read(corpus);
      return ask('load', dir, store, compression, batch, seconds);
    },

    compact: (dir) => ask('compact', dir, compression),

    delete: async (dir, _corpus, ids) => ask('delete', dir, await fileOf(ids, String)),

    async time(dir, classes, seconds) {
      const path = await fileOf(classes, ({ count, shape, queries }) =>
        [
          count ? 'count' : 'newest',
          shape,
          ...queries.map((words) => peerToken(words.join(' '))),
        ].join('\t'),
      );
      return ask('time', dir, path, seconds);
    },
  };
}

export const lucene = luceneWith('Lucene', 'BEST_SPEED');
export const luceneDeflate = luceneWith('Lucene with BEST_COMPRESSION', 'BEST_COMPRESSION');
