// The package under test, through its public entry points.
export * from '../../dist/index.js';
export { Scheduler } from '../../dist/scheduler/index.js';
