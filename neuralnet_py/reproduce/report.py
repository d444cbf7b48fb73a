"""What an experiment gives back, and how that is saved and printed."""

import textwrap
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from .evidence import Verdict

DOTS_PER_INCH = 100
VERDICTS = {True: "reproduced", False: "NOT reproduced", None: "inconclusive"}


@dataclass(frozen=True)
class Claim:
    """What a paper says, beside what was measured."""

    text: str
    measured: str
    holds: Verdict

    def __str__(self) -> str:
        rows = {"Claim": self.text, "Measured": self.measured, "Verdict": VERDICTS[self.holds]}
        return "\n".join(
            textwrap.fill(f"{label + ':':10}{text}", 100, subsequent_indent=" " * 10)
            for label, text in rows.items()
        )


@dataclass(frozen=True)
class Report:
    """Pictures and tables are keyed by the stems of their files."""

    name: str
    claims: list[Claim]
    pictures: dict[str, Figure]
    tables: dict[str, pd.DataFrame]

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.claims))

    def save(self, folder: Path) -> list[Path]:
        """Write the pictures, the tables and the claims into a folder, and list the files."""
        claims = pd.DataFrame(
            [(claim.text, claim.measured, VERDICTS[claim.holds]) for claim in self.claims],
            columns=["claim", "measured", "verdict"],
        )
        paths = []
        for stem, picture in self.pictures.items():
            paths.append(folder / f"{stem}.png")
            picture.savefig(paths[-1], dpi=DOTS_PER_INCH)
        for stem, table in (self.tables | {f"{self.name}-claims": claims}).items():
            paths.append(folder / f"{stem}.csv")
            table.to_csv(paths[-1], index=False)
        return paths
