// The main job in small: this process and a child both write, and this one finds both documents.
import child_process = require('node:child_process');

import type * as Rockchuck from 'rockchuck';
import type * as Scheduling from 'rockchuck/scheduler';

async function job({ Index, Query }: typeof Rockchuck, { Scheduler }: typeof Scheduling) {
  const [program = '', directory = '', role] = process.argv.slice(1);
  const index = Index.open(`${directory}/mail`);
  if (role === 'child') {
    index.add({ fields: { subject: 'Dinner?', body: 'More NOODLES' } });
    return;
  }
  index.add({ fields: { subject: 'Lunch?', body: 'Noodles at noon' }, labels: ['inbox'] });
  child_process.execFileSync(process.execPath, [program, directory, 'child']);

  const found: number[] = index.search('noodles');
  const inbox: number[] = await index.promises.search(
    Query.parse('nood*').and(Query.label('inbox')),
  );
  // @ts-expect-error A count is a number: this line compiles only if the types are missing.
  index.count('noodles') satisfies string;

  const due: unknown[] = [];
  const jobs = Scheduler.open(`${directory}/jobs`);
  jobs.schedule({ wake: 2 }, new Date());
  await jobs.each(async (item) => void due.push(item));

  console.log(JSON.stringify({ found, inbox, subject: index.get(2)?.fields.subject, due }));
}

export = job;
