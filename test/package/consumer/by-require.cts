import rockchuck = require('rockchuck');
import scheduler = require('rockchuck/scheduler');
import job = require('./job.cjs');

job(rockchuck, scheduler);
