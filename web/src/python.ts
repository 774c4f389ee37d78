// Python, as the page sees it. It runs in a worker, which is ended if the learner's code hangs it.

import { messageOf } from "./dom";
import type { Moves, MovesRequest, Refused, Reply, Request } from "./protocol";

/** Where the build put each thing, and each file's size in bytes. */
export interface Build {
  addresses: Record<"bundle" | "pyodide" | "python" | "hypothesis" | "kata" | "previews", string>;
  sizes: Record<string, number>;
}

/** All that a worker needs. The page keeps it, so a new worker starts without the network. */
export interface Supplies {
  script: Blob;
  pyodide: Record<"loader" | "module" | "wasm" | "library" | "lock", Blob>;
  packages: Blob;
  kata: string;
}

/** Its first reply, to the supplies, says that it has started. */
export type FromWorker =
  | { kind: "beat"; mark: string; seconds: number }
  | { kind: "reply"; json: string }
  | { kind: "crashed"; error: string };

type Ending = Exclude<FromWorker, { kind: "beat" }> | { kind: "hung"; error: string };

const SECONDS_TO_START = 180;
const SECONDS_TO_FIRST_BEAT = 60;

export async function fetched(address: string): Promise<Response> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} was not found (${response.status}).`);
  return response;
}

export async function fetchSupplies(
  { addresses, sizes }: Build,
  kata: string,
  onProgress: (fraction: number) => void,
): Promise<Supplies> {
  let [received, expected] = [0, 0];

  async function load(address: string, type = ""): Promise<Blob> {
    expected += sizes[address] ?? 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        received += chunk.length;
        onProgress(received / expected);
        stream.enqueue(chunk);
      },
    });
    const body = (await fetched(address)).body?.pipeThrough(counter);
    // A large Blob from a response may stay in the browser's cache. These bytes are ours.
    return new Blob([await new Response(body).arrayBuffer()], { type });
  }

  const [script, loader, module, wasm, library, lock, packages] = await Promise.all([
    load(`${addresses.bundle}worker.js`, "text/javascript"),
    load(`${addresses.pyodide}pyodide.mjs`, "text/javascript"),
    load(`${addresses.pyodide}pyodide.asm.mjs`, "text/javascript"),
    load(`${addresses.pyodide}pyodide.asm.wasm`, "application/wasm"),
    load(`${addresses.pyodide}python_stdlib.zip`),
    load(`${addresses.pyodide}pyodide-lock.json`),
    load(addresses.python),
  ]);
  return { script, pyodide: { loader, module, wasm, library, lock }, packages, kata };
}

/** A large package that few steps import. The first verdict waits for it only if it may be one. */
export class LatePackage {
  private zip: Promise<ArrayBuffer | null> | null = null;

  constructor(
    private readonly name: string,
    private readonly address: string,
  ) {}

  mayBeImported(request: Request): boolean {
    const isMidway = request.command === "start" && Boolean(request.settings.at);
    return isMidway || Object.values(request.files ?? {}).some((text) => text.includes(this.name));
  }

  /** Null if it cannot be fetched now. A test that imports it says so, and the next call tries again. */
  fetch(): Promise<ArrayBuffer | null> {
    return (this.zip ??= fetched(this.address)
      .then((response) => response.arrayBuffer())
      .catch(() => (this.zip = null)));
  }
}

/** One worker. It speaks through a port of its own, which the learner's code cannot name. */
class Interpreter {
  readonly started: Promise<Ending>;
  /** The last beat's. It is empty while our own code runs. */
  mark = "";
  private hasLatePackage = false;
  private readonly worker: Worker;
  private readonly port: MessagePort;

  constructor(supplies: Supplies) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.worker = new Worker(URL.createObjectURL(supplies.script), { type: "module" });
    this.worker.postMessage(supplies, [port2]);
    this.started = this.listen(SECONDS_TO_START);
  }

  install(zip: ArrayBuffer | null): void {
    if (!zip || this.hasLatePackage) return;
    this.port.postMessage(zip);
    this.hasLatePackage = true;
  }

  ask(request: object): Promise<Ending> {
    this.mark = "";
    this.port.postMessage(JSON.stringify(request));
    return this.listen(SECONDS_TO_FIRST_BEAT);
  }

  end(): void {
    this.worker.terminate();
    this.port.close();
  }

  private listen(seconds: number): Promise<Ending> {
    return new Promise((resolve) => {
      const giveUp = () => resolve({ kind: "hung", error: "Python did not answer." });
      let timer = setTimeout(giveUp, seconds * 1000);
      this.worker.onerror = (event) => {
        event.preventDefault();
        resolve({ kind: "crashed", error: event.message || "The worker stopped." });
      };
      this.port.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        clearTimeout(timer);
        if (data.kind === "beat") {
          this.mark = data.mark;
          timer = setTimeout(giveUp, data.seconds * 1000);
        } else resolve(data);
      };
    });
  }
}

export class Python {
  private current: Interpreter;
  private spare: Interpreter | null = null;
  private last: Promise<unknown> = Promise.resolve();
  /** The runs that ended a worker, which are not tried again while the files stay the same. */
  private fatal = { files: "", marks: { hung: [] as string[], crashed: [] as string[] } };
  private wantsLatePackage = false;

  private constructor(
    private readonly supplies: Supplies,
    private readonly late: LatePackage | null,
  ) {
    this.current = new Interpreter(supplies);
  }

  static async start(supplies: Supplies, late: LatePackage | null): Promise<Python> {
    const python = new Python(supplies, late);
    await python.ready();
    return python;
  }

  ask(request: Request): Promise<Reply> {
    const files = JSON.stringify(request.files ?? {});
    if (files !== this.fatal.files) this.fatal = { files, marks: { hung: [], crashed: [] } };
    if (this.late?.mayBeImported(request)) this.wantsLatePackage = true;
    return this.inTurn(request) as Promise<Reply>;
  }

  moves(request: MovesRequest): Promise<Moves | Refused> {
    return this.inTurn(request) as Promise<Moves | Refused>;
  }

  /** Requests are answered one at a time, in order. */
  private inTurn(request: object): Promise<unknown> {
    const reply = this.last.then(() => this.answer(request));
    this.last = reply.catch(messageOf);
    return reply;
  }

  private async answer(request: object): Promise<unknown> {
    const { marks } = this.fatal;
    for (;;) {
      await this.ready();
      if (this.late && this.wantsLatePackage) this.current.install(await this.late.fetch());
      const ending = await this.current.ask({ ...request, ...marks });
      if (ending.kind === "reply") {
        this.spare ??= new Interpreter(this.supplies); // Only now, or the first verdict would wait.
        this.wantsLatePackage = true;
        void this.late?.fetch(); // While there is a network.
        return JSON.parse(ending.json);
      }
      const { mark } = this.current;
      this.replace();
      if (!mark || marks[ending.kind].includes(mark)) throw new Error(ending.error);
      marks[ending.kind].push(mark);
    }
  }

  private async ready(): Promise<void> {
    const ending = await this.current.started;
    if (ending.kind === "reply") return;
    this.replace();
    throw new Error(ending.error);
  }

  private replace(): void {
    this.current.end();
    this.current = this.spare ?? new Interpreter(this.supplies);
    this.spare = null;
  }
}
