// npm run build -- DIR: the scripts of the page and of its worker.

import { build } from "esbuild";

await build({
  entryPoints: ["src/page.ts", "src/worker.ts"],
  outdir: process.argv[2] ?? "dist",
  bundle: true,
  minify: true,
  target: "es2022",
  logLevel: "warning",
});
