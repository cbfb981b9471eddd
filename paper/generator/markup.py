"""Facts and tables as LaTeX, and their places in the Markdown pages.

A page marks a place as <!--fact:NAME-->...<!--/--> or <!--table:NAME-->...<!--/-->.
"""

import re
from collections.abc import Mapping

from generator.tables import Table

_PLACE = re.compile(r"<!--(fact|table):([\w-]+)-->.*?<!--/-->", re.DOTALL)


def _is_numeric(table: Table, column: int) -> bool:
    return all(re.match(r"[-+]?\d[^/]*$|$", row[column]) for row in table[1:])


def markdown_table(table: Table) -> str:
    rule = ["--:" if _is_numeric(table, i) else "---" for i in range(len(table[0]))]
    return "".join(f"| {' | '.join(row)} |\n" for row in (table[0], rule, *table[1:]))


def refreshed_page(page: str, facts: Mapping[str, str], tables: Mapping[str, Table]) -> str:
    def fill(place: re.Match[str]) -> str:
        kind, name = place.groups()
        text = facts[name] if kind == "fact" else f"\n\n{markdown_table(tables[name])}\n"
        return f"<!--{kind}:{name}-->{text}<!--/-->"

    return _PLACE.sub(fill, page)


def latex_text(text: str) -> str:
    """Backticks mark code. Outside it, 1.9e-4 becomes a power of ten."""
    parts = []
    for index, part in enumerate(text.split("`")):
        if index % 2:
            parts.append(rf"\code{{{part}}}")
            continue
        part = re.sub(r"[%&_#$]", r"\\\g<0>", part)
        part = re.sub(r"(?<![\d.])1e(-\d+)", r"\\ensuremath{10^{\1}}", part)
        part = re.sub(r"(\d(?:\.\d+)?)e(-?\d+)", r"\\ensuremath{\1{\\times}10^{\2}}", part)
        parts.append(re.sub(r"^-(?=\d)", r"\\ensuremath{-}", part))
    return "".join(parts)


def latex_table(table: Table) -> str:
    columns = "".join("r" if _is_numeric(table, i) else "l" for i in range(len(table[0])))
    heading, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in table)
    begin = rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}"
    return "\n".join([begin, r"\toprule", heading, r"\midrule", *rows, r"\bottomrule\end{tabular}"])


def latex_definitions(facts: Mapping[str, str], tables: Mapping[str, Table]) -> str:
    lines = [rf"\record{{fact:{name}}}{{{latex_text(text)}}}" for name, text in facts.items()]
    lines += [rf"\record{{table:{name}}}{{{latex_table(rows)}}}" for name, rows in tables.items()]
    return "\n".join(lines) + "\n"
