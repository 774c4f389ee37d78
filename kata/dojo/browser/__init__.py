"""A practice in a web page: the Python that Pyodide runs there. It runs in any other Python too.

`entry` is what the page calls. `playing` answers its requests, with the terminal's own decisions,
and `view` and `markup` make what it draws. `runner` is pytest in this very process, with the help
of `isolation` and `timers`. `web/src/protocol.ts` describes the JSON.
"""
