"""What comparing a script found."""

import textwrap
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["identical", "different", "refused", "not comparable"]

_LABEL_WIDTH = 90


@dataclass(frozen=True)
class CallComparison:
    """One neuralnet() call of a script, under both backends."""

    call: str
    verdict: Verdict
    detail: str
    neuralnet_seconds: float
    our_seconds: float

    def __str__(self) -> str:
        label = textwrap.shorten(self.call, _LABEL_WIDTH, placeholder=" ...")
        times = f"{self.neuralnet_seconds:.3f} s -> {self.our_seconds:.3f} s"
        return f"{label}\n    {self.verdict}: {self.detail or times}"


@dataclass(frozen=True)
class ScriptComparison:
    """Every call of a script. A failure is the end of what the script said, if it failed."""

    calls: tuple[CallComparison, ...]
    neuralnet_failure: str | None
    our_failure: str | None

    @property
    def status(self) -> int:
        """0 if the script ran and all fits agree, 1 on a difference, 2 if that is unknown."""
        verdicts = {call.verdict for call in self.calls}
        if "different" in verdicts or bool(self.neuralnet_failure) != bool(self.our_failure):
            return 1
        is_complete = not self.our_failure and "not comparable" not in verdicts
        return 0 if is_complete and "identical" in verdicts else 2

    @property
    def identical(self) -> bool:
        return self.status == 0

    def __str__(self) -> str:
        lines = [f"{number}. {call}" for number, call in enumerate(self.calls, 1)]
        failures = {"neuralnet": self.neuralnet_failure, "neuralnetc": self.our_failure}
        for backend, failure in failures.items():
            if failure:
                lines += [f"The script failed under {backend}:", textwrap.indent(failure, "    ")]
        return "\n".join([*lines, self._summary()])

    def _summary(self) -> str:
        if not self.calls:
            return "The script made no neuralnet() call, so nothing was compared."
        agreed = [call for call in self.calls if call.verdict == "identical"]
        summary = f"{len(agreed)} of {len(self.calls)} calls gave the same bytes."
        if not agreed:
            return summary
        theirs = sum(call.neuralnet_seconds for call in agreed)
        ours = sum(call.our_seconds for call in agreed)
        return (
            f"{summary} Those took {theirs:.3f} s with neuralnet and {ours:.3f} s with neuralnetc: "
            f"{theirs - ours:.3f} s saved ({theirs / ours:.1f}x)."
        )
