// The child's side of remote.ts. An error ends the process, which the parent reports.
const module = import(`./${process.argv[2]}.js`);

process.on('message', async ([name, args]: [string, unknown[]]) => {
  process.send?.({ result: await (await module)[name](...args) });
});
process.on('disconnect', () => process.exit());
