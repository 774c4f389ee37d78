// node precompile.js DIR: runs precompile.py in Pyodide, with DIR as its /packages.

import { readFile } from "node:fs/promises";

import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packages", process.argv[2]);
try {
  pyodide.runPython(await readFile(new URL("precompile.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(error.message); // Node would also print Pyodide's source, which is one long line.
  process.exitCode = 1;
}
