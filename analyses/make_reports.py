"""Remake all of reports/: the probability report, each study, and the index of both."""

import napoleon_sim as nap
from analyses import boldness, books, exploitability, house_rules, luck
from analyses.study import REPORTS, SEED
from napoleon_sim.io.files import replace_together

SHOWN = ("crib-4", "tricks-4", "made-by-size", "seats", "leads", "mistakes", "league")


def main() -> None:
    report = nap.report(REPORTS / "standard", seed=SEED)
    titles = report.figures.set_index("name").title
    others = [
        f"- [{title}](standard/{name}.png)" for name, title in titles.drop(list(SHOWN)).items()
    ]
    sections = [
        "# Findings",
        f"Standard rules, seed {SEED}. `python -m analyses.make_reports` remakes this folder. "
        "[standard/index.html](standard/index.html) is the whole report on one page, to open in a "
        "browser or print, and each of its figures has a CSV beside it.",
        "\n".join(f"- {finding}" for finding in report.findings),
        "Points are counted as in [the crib](../docs/report.md#the-crib).",
        *(f"![{titles[name]}](standard/{name}.png)" for name in SHOWN),
        "The other figures:",
        "\n".join(others),
        *(study.run() for study in (books, house_rules, luck, exploitability, boldness)),
    ]
    replace_together({REPORTS / "README.md": ("\n\n".join(sections) + "\n").encode()})


if __name__ == "__main__":
    main()
