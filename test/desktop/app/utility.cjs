const { play } = require('./play.cjs');

play(require('tickwright')).then((report) => process.parentPort.postMessage(report));
