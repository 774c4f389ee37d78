// A worker for tests/page.py: the page's own Pyodide and zips, under Node.js.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [folder, limits] = process.argv.slice(2);
const load = (name) => import(pathToFileURL(`${folder}/${name}`));
const pyodide = await (await load("pyodide.mjs")).loadPyodide({ stdout: console.error });
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
for (const zip of ["python.zip", "hypothesis.zip"]) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(`${folder}/${zip}`)), "zip", { extractDir });
}
pyodide.setInterruptBuffer((await load("protocol.mjs")).ticker());
pyodide.runPython(limits);
const { answer } = pyodide.pyimport("kata.dojo.browser.entry");

const say = (...words) => console.log(JSON.stringify(words));
for await (const line of createInterface({ input: process.stdin })) {
  say(answer(...JSON.parse(line), say));
}
