// The web worker: Pyodide, with our own package in it.

export {};
