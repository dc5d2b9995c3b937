import clocks from './clocks.suite.js';
import teardown from './teardown.suite.js';
import waiting from './waiting.suite.js';

export const suites = { clocks, waiting, teardown };
