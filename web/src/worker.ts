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

async function loadAnswer(supplies: Supplies): Promise<Answer> {
  const pyodide = await loadPyodide(supplies.pyodide);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]") as string;
  for (const zip of supplies.packages) {
    pyodide.unpackArchive(await zip.arrayBuffer(), "zip", { extractDir });
  }
  pyodide.setInterruptBuffer(ticker());
  return (pyodide.pyimport("kata.dojo.browser.entry") as { answer: Answer }).answer;
}

async function serve(supplies: Supplies, port: MessagePort): Promise<void> {
  const send = (message: FromWorker) => port.postMessage(message);
  const beat = (mark: string, seconds: number) => send({ kind: "beat", mark, seconds });
  const crash = (error: unknown) => send({ kind: "crashed", error: String(error) });
  try {
    const answer = await loadAnswer(supplies);
    port.onmessage = ({ data }: MessageEvent<string>) => {
      try {
        send({ kind: "reply", json: answer(supplies.kata, data, beat) });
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
