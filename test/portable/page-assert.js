// As much of node:assert/strict as the suites need in a page.

function ok(value, message = 'the value is not truthy') {
  if (!value) throw new Error(message);
}

function equal(actual, expected, message = '') {
  ok(Object.is(actual, expected), `${message} expected ${expected}, got ${actual}`);
}

export default {
  ok,
  equal,
  deepEqual: (actual, expected, message) =>
    equal(JSON.stringify(actual), JSON.stringify(expected), message),
  match: (text, pattern) => ok(pattern.test(text), `expected ${pattern}, got ${text}`),
  throws(action, pattern) {
    let message = 'no error';
    try {
      action();
    } catch (error) {
      message = error.message;
    }
    this.match(message, pattern);
  },
};
