// Prints the path of each tool named, after installing those that are missing.

import { TOOL_NAMES, type ToolName, tool } from './tool.ts';

function isToolName(name: string): name is ToolName {
  return TOOL_NAMES.some((known) => known === name);
}

const names = process.argv.slice(2);
if (names.length > 0 && names.every(isToolName)) {
  for (const name of names) console.log(tool(name));
} else {
  console.error(`Name one or more of: ${TOOL_NAMES.join(', ')}`);
  process.exitCode = 2;
}
