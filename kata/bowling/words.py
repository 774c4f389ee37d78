"""A line of text, cut into a word for each roll."""

import re


def words(line: str) -> list[str]:
    return cells(line.strip()) if is_list(line) else re.findall(r"[^\s|]", line)


def is_list(line: str) -> bool:
    """Tabs separate plain numbers. Among marks they are only space."""
    return bool(re.search(r"[,;\[]", line) or re.fullmatch(r"\d+\t[\d\t]+", line.strip()))


def cells(line: str) -> list[str]:
    inside = re.sub(r"^\[(.*)\]$", r"\1", line).rstrip(",;\t ")
    return [cell.strip().strip('"') for cell in re.split(r"[,;\t]", inside)] if inside else []
