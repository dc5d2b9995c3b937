const { exposeClock } = require('tickwright/electron');

exposeClock();
// A second call does no harm.
exposeClock();
