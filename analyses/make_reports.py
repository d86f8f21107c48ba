"""Remake all of reports/: the probability reports, the pocket page, each study, and the index."""

import os
import tempfile
from pathlib import Path

import napoleon_sim as nap
from analyses import (
    boldness,
    books,
    exploitability,
    house_rules,
    luck,
    peeping,
    playing_to_the_score,
    real_tables,
    sir_garnet,
    unshuffled,
)
from analyses.study import REPORTS, SEED
from napoleon_sim.io.files import replace_together

SHOWN = {
    "standard": ("short-crib-4", "maxims-4", "tricks-4", "leads", "mistakes", "league"),
    "pub": ("short-crib-4", "maxims-4"),
}
TABLES = {
    "standard": ("The standard rules", "standard"),
    "pub": ("A pub table: 28 cards, lowest bid 3, Misère", "analyses/pub.toml"),
}
STUDIES = (
    books,
    house_rules,
    real_tables,
    peeping,
    sir_garnet,
    unshuffled,
    luck,
    playing_to_the_score,
    exploitability,
    boldness,
)


def section_for(folder: str) -> list[str]:
    heading, rules = TABLES[folder]
    report = nap.report(REPORTS / folder, rules=rules, seed=SEED)
    print(nap.pocket(REPORTS / folder / "pocket.html", rules=rules, seed=SEED), flush=True)
    titles = report.figures.set_index("name").title
    others = titles.drop(list(SHOWN[folder])).items()
    return [
        f"## {heading}",
        f"[The whole report]({folder}/index.html) is one page, to open in a browser or print, and "
        f"[the pocket page]({folder}/pocket.html) is for a phone. What changes results most, with "
        "four players:",
        "\n".join(f"{at}. {finding}" for at, finding in enumerate(report.findings, start=1)),
        *(f"![{titles[name]}]({folder}/{name}.png)" for name in SHOWN[folder]),
        "The other figures:",
        "\n".join(f"- [{title}]({folder}/{name}.png)" for name, title in others),
    ]


def main() -> None:
    os.chdir(Path(__file__).parents[1])  # a report names its rule file as it was given
    sections = [
        "# Findings",
        f"`python -m analyses.make_reports` makes this page and this folder, with seed {SEED}. "
        "Each figure has a CSV beside it, and ± is a 95% interval.",
        *(part for folder in TABLES for part in section_for(folder)),
        *(study.run() for study in STUDIES),
    ]
    replace_together({REPORTS / "README.md": ("\n\n".join(sections) + "\n").encode()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        os.environ["XDG_DATA_HOME"] = empty  # so that no solve of the maker's own is used
        main()
