import * as rockchuck from 'rockchuck';
import * as scheduler from 'rockchuck/scheduler';
import job from './job.cjs';

await job(rockchuck, scheduler);
