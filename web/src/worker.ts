// The worker: Pyodide, with our own package in it. It keeps no practice, and a worker has no
// localStorage, so nothing that the learner's code does here can reach the saved work.

import type * as Pyodide from "pyodide";

import { ticker } from "./protocol";
import type { Answer } from "./protocol";
import type { FromWorker, Supplies } from "./python";

type Options = NonNullable<Parameters<typeof Pyodide.loadPyodide>[0]>;
type Module = { default: NonNullable<Options["createPyodideModule"]> };

async function loadPyodide(files: Supplies["pyodide"]): Promise<Pyodide.PyodideAPI> {
  const loader = (await import(URL.createObjectURL(files.loader))) as typeof Pyodide;
  const module = (await import(URL.createObjectURL(files.module))) as Module;
  // Pyodide has no option for the bytes of these two files. It fetches them, so fetch gives them.
  self.fetch = (address) => {
    const isWasm = new Request(address).url.endsWith(".wasm");
    return Promise.resolve(new Response(isWasm ? files.wasm : files.library));
  };
  return loader.loadPyodide({
    indexURL: `${location.origin}/`,
    createPyodideModule: module.default,
    lockFileContents: await files.lock.text(),
    jsglobals: {},
  });
}

function install(pyodide: Pyodide.PyodideAPI, zip: ArrayBuffer): void {
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]") as string;
  pyodide.unpackArchive(zip, "zip", { extractDir });
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
}

async function serve(supplies: Supplies, port: MessagePort): Promise<void> {
  const send = (message: FromWorker) => port.postMessage(message);
  const beat = (mark: string, seconds: number) => send({ kind: "beat", mark, seconds });
  const crash = (error: unknown) => send({ kind: "crashed", error: String(error) });
  try {
    const pyodide = await loadPyodide(supplies.pyodide);
    install(pyodide, await supplies.packages.arrayBuffer());
    pyodide.setInterruptBuffer(ticker());
    const { answer } = pyodide.pyimport("kata.dojo.browser.entry") as { answer: Answer };
    port.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      try {
        if (typeof data !== "string") install(pyodide, data);
        else send({ kind: "reply", json: answer(supplies.kata, data, beat) });
      } catch (error) {
        crash(error);
      }
    };
    send({ kind: "reply", json: "" });
  } catch (error) {
    crash(error);
  }
}

self.onmessage = ({ data, ports: [port] }: MessageEvent<Supplies>) => {
  if (port) void serve(data, port);
};
