"""The `console` blocks of a page, run in one bash session."""

import doctest
import os
import re
import shutil

from tests.commands import EXAMPLES, run

BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*(?:\n>(?: .*)?$)*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
BETWEEN = "-- exit status "


def path_with(tools):
    return {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}


def examples(page):
    """Each command, with the output that the page shows for it."""
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    found = (pair for block in blocks for pair in COMMAND.findall(block))
    return [(re.sub(r"\n> ?", "\n", command), shown) for command, shown in found]


def disagreements(page, folder, tools):
    """The commands that did not do as shown, with what they printed."""
    shutil.copytree(EXAMPLES, folder / "tests/examples")
    script = "".join(f'{command}\necho "{BETWEEN}$?"\n' for command, _ in examples(page))
    output = run("bash", "-c", f"exec 2>&1\n{script}", cwd=folder, env=path_with(tools)).stdout
    results = re.findall(rf"(.*?){BETWEEN}(\d+)\n", output, re.DOTALL)
    return [
        f"$ {command}\n{printed}"
        for (command, shown), (printed, status) in zip(examples(page), results, strict=True)
        if not agrees(shown, printed, status)
    ]


def agrees(shown, printed, status):
    """`...` stands for any text. A command that is shown with no output must succeed."""
    if not shown.strip():
        return status == "0"
    lenient = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(shown, printed, lenient)
